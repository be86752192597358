// The Node service beside Restate's server. It tells its parent the two origins that it listens on.
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import type { AddressInfo, Server } from "node:net";
import { buffer } from "node:stream/consumers";
import * as restate from "@restatedev/restate-sdk";
import { Pool } from "undici";
import { plainRun } from "./plain-run.ts";
import { isSigned } from "./webhook.ts";

const { ingress, servicesOrigin, streamed } = JSON.parse(String(process.argv[2]));
const RAW = { input: restate.serde.binary };
const ANY_BODY = { ...RAW, accept: "*/*" };

/** A virtual object runs one event at a time for each key, in order. */
const agent = restate.object({
  name: "Agent",
  handlers: {
    run: restate.handlers.object.exclusive(RAW, (ctx: restate.ObjectContext, body: Uint8Array) =>
      plainRun(new TextDecoder().decode(body), {
        streamed,
        origin: servicesOrigin,
        modelUrl: `${servicesOrigin}/v1`,
        step: (name, work) => ctx.run(name, work),
      }),
    ),
  },
});

/** As Restate's page on agents' webhooks has it: a handler verifies, sends on with an idempotency key, and returns. */
const webhook = restate.object({
  name: "Webhook",
  handlers: {
    receive: restate.handlers.object.shared(
      ANY_BODY,
      async (ctx: restate.ObjectSharedContext, body: Uint8Array) => {
        const { headers } = ctx.request();
        if (!isSigned(body, headers.get("x-hub-signature-256"))) {
          throw new restate.TerminalError("The signature is wrong.", { errorCode: 401 });
        }
        const options = restate.rpc.sendOpts({ ...RAW, idempotencyKey: headers.get("x-github-delivery") });
        ctx.objectSendClient(agent, ctx.key).run(body, options);
      },
    ),
  },
});

/** Tuned by hand: a plain server verifies, so that a delivery costs Restate one invocation and not two. */
const toIngress = new Pool(ingress);
const front = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
  const body = await buffer(request);
  if (!isSigned(body, String(request.headers["x-hub-signature-256"]))) return response.writeHead(401).end();
  const sent = await toIngress.request({
    method: "POST",
    path: `/Agent${request.url}/run/send`,
    headers: {
      "content-type": "application/octet-stream",
      "idempotency-key": request.headers["x-github-delivery"],
    },
    body,
  });
  await sent.body.dump();
  return response.writeHead(sent.statusCode).end();
});

async function originOf(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const endpoint = createHttp2Server(restate.createEndpointHandler({ services: [agent, webhook] }));
process.once("disconnect", () => process.exit());
process.send?.({ endpoint: await originOf(endpoint), front: await originOf(front) });
