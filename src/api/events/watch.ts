import { isDeepStrictEqual } from "node:util";
import { authenticate } from "../../accounts/authenticate.ts";
import type { Principal } from "../../accounts/principal.ts";
import { hashOf } from "../../accounts/secrets.ts";
import { zombieOf } from "../../zombie/stub.ts";
import type { Call } from "../route.ts";
import { authorize } from "../scope.ts";
import { streamEvents } from "./contract.ts";
import type { Watched } from "./relay.ts";
import { sharedCheck } from "./shared-check.ts";

type StreamCall = Call<typeof streamEvents>;

/**
 * Repeats the request's own access checks, in two halves that go to D1 side by side: that the login still
 * holds, and that the agent and its workspace are still there. All watchers of an agent share the second.
 * That is safe while the rest of `authorize` depends only on the principal, which passed when the stream
 * opened: a principal that has changed since is authorized again in the first half.
 */
function accessCheck({ env, http, principal, workspace, zombie }: StreamCall): Watched["check"] {
  const openedAt = new Date();
  const params = { workspace_id: workspace.id, zombie_id: zombie.id };
  const mayWatch = (watcher: Principal) => authorize(env, watcher, streamEvents, params);
  const secrets = [http.req.header("authorization"), http.req.header("cookie")];
  const loginKey = hashOf(JSON.stringify([secrets, principal, zombie.id]));

  async function checkLogin(): Promise<void> {
    // A token that merely expires does not cut a reply short. Some issuers' tokens last a minute.
    const current = await authenticate(env, http.req.raw, openedAt);
    if (!isDeepStrictEqual(current, principal)) await mayWatch(current);
  }
  return async () => {
    const halves = [sharedCheck(loginKey, checkLogin), sharedCheck(zombie.id, () => mayWatch(principal))];
    return Math.min(...(await Promise.all(halves)));
  };
}

/** Opens the agent's end of a stream. */
export async function watch(call: StreamCall): Promise<Watched> {
  const check = accessCheck(call);
  const { webSocket } = await zombieOf(call.env, call.zombie.id).fetch(call.http.req.url, {
    headers: { Upgrade: "websocket" },
  });
  if (!webSocket) throw new Error("The agent answered without a socket.");
  return { socket: webSocket, check };
}
