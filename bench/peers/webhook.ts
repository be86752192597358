import { createHmac, timingSafeEqual } from "node:crypto";
import { WEBHOOK_SECRET } from "../protocol.ts";

export function isSigned(body: Uint8Array, signature: string | null | undefined): boolean {
  const expected = Buffer.from(`sha256=${createHmac("sha256", WEBHOOK_SECRET).update(body).digest("hex")}`);
  const given = Buffer.from(signature ?? "");
  return given.length === expected.length && timingSafeEqual(given, expected);
}

interface Peer<Env> {
  /** Resolves once the delivery is on disk, or is known to be a repeat. */
  accept(env: Env, agent: string, id: string, body: string): Promise<unknown>;
  records(env: Env, agent: string): Promise<object>;
}

/** The front of every peer on workerd: `POST /<agent>` delivers, and `GET /<agent>` gives its records. */
export function webhookWorker<Env>({ accept, records }: Peer<Env>): ExportedHandler<Env> {
  return {
    async fetch(request, env) {
      const agent = new URL(request.url).pathname.slice(1);
      if (request.method === "GET") return Response.json(await records(env, agent));
      const body = new Uint8Array(await request.arrayBuffer());
      if (!isSigned(body, request.headers.get("x-hub-signature-256")))
        return new Response(null, { status: 401 });
      await accept(
        env,
        agent,
        String(request.headers.get("x-github-delivery")),
        new TextDecoder().decode(body),
      );
      return new Response(null, { status: 202 });
    },
  };
}
