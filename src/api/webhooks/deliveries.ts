import { type Context, Hono } from "hono";
import { retrying } from "../../zombie/stub.ts";
import type { AppEnv } from "../route.ts";
import { rawBody, replyTo, zombieIdOf } from "./receive.ts";

async function deliver(http: Context<AppEnv>, source: string | undefined): Promise<Response> {
  const zombieId = zombieIdOf(http);
  const { raw } = http.req;
  const delivery = {
    source: source?.toLowerCase(),
    headers: Object.fromEntries(raw.headers),
    body: await rawBody(raw),
    nonce: crypto.randomUUID(),
  };
  const { status, body } = replyTo(await retrying(http.env, zombieId, (zombie) => zombie.deliver(delivery)));
  return Response.json(body, { status });
}

/** No bearer token here: the agent's own object checks the sender's signature. */
export const deliveryHooks = new Hono<AppEnv>()
  .post("/svix/:zombie_id", (http) => deliver(http, "svix"))
  .post("/:zombie_id/:source?", (http) => deliver(http, http.req.param("source")));
