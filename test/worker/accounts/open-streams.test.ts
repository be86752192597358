import { exports } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import { agentOf, until } from "../support/agent.ts";
import { barrier, scriptModel } from "../support/outside.ts";
import { clientOf, renewed } from "../support/tenant.ts";
import { browserOf, newAdmin, newAgent, newMember, ORIGIN, ok, skipAhead, terminalOf } from "./people.ts";

const bearer = (token) => ({ authorization: `Bearer ${token}` });

const TRANSPORTS = {
  async socket(url, headers, seen) {
    const { webSocket } = await exports.default.fetch(url, { headers: { ...headers, upgrade: "websocket" } });
    webSocket.addEventListener("message", ({ data }) => void seen.texts.push(data));
    webSocket.addEventListener("close", () => void Object.assign(seen, { isClosed: true }));
    webSocket.accept();
  },
  async stream(url, headers, seen) {
    const { body } = await exports.default.fetch(url, { headers });
    const sink = new WritableStream({ write: (text) => void seen.texts.push(text) });
    body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(sink)
      .then(() => Object.assign(seen, { isClosed: true }));
  },
};

/** Each signs the member in, and gives the headers of that and a way to revoke it. */
const LOGINS = {
  async "API key"(member, admin) {
    const { id, key } = await ok("POST /v1/api-keys", { as: member.token, body: { key_name: "watcher" } });
    return [bearer(key), () => ok(`PATCH /v1/api-keys/${id}`, { as: admin.token, body: { active: false } })];
  },
  async terminal(member) {
    const { token, refresh_token } = await terminalOf(await browserOf(member));
    return [bearer(token), () => ok("POST /v1/auth/logout", { body: { refresh_token } })];
  },
  async session(member) {
    const headers = await browserOf(member);
    return [headers, () => ok("POST /v1/auth/sign-out", { headers })];
  },
  membership: ({ token, email }, admin) => [
    bearer(token),
    () => ok(`DELETE /v1/tenants/me/members/${email}`, { as: admin.token }),
  ],
};

describe.each(Object.keys(TRANSPORTS))("an open %s", (transport) => {
  async function watched(admin) {
    const id = await newAgent(admin, "watched");
    const agent = agentOf(await renewed(clientOf(admin)), { zombie_id: id });
    const url = `${ORIGIN}/v1/workspaces/${admin.workspace_id}/zombies/${id}/events/${transport}`;
    return {
      agent,
      async watch(headers) {
        const seen = { texts: [], isClosed: false, has: (text) => seen.texts.join().includes(text) };
        await TRANSPORTS[transport](url, headers, seen);
        return seen;
      },
      async say(text) {
        scriptModel([{ text }]);
        await agent.steer();
      },
    };
  }

  it.each(Object.keys(LOGINS))("ends with its %s, and nobody else's does", async (login) => {
    const admin = await newAdmin();
    const [headers, revoke] = await LOGINS[login](await newMember(admin, "operator"), admin);
    const { watch, say } = await watched(admin);
    const [revoked, other] = [await watch(headers), await watch(bearer(admin.token))];
    await say("Before.");
    await until(() => revoked.has("event_complete"));
    const count = revoked.texts.length;

    await revoke();
    skipAhead(1);
    await say("After.");
    await until(() => revoked.isClosed && other.has("After."));
    expect([revoked.texts.length, other.isClosed]).toEqual([count, false]);
  });

  it("ends for every tab of a login, while the same person's other login goes on", async () => {
    const admin = await newAdmin();
    const member = await newMember(admin, "operator");
    const [[ended, signOut], [kept]] = [await LOGINS.session(member), await LOGINS.session(member)];
    const { watch, say } = await watched(admin);
    const tabs = [];
    for (const headers of [kept, ended, kept, ended]) tabs.push(await watch(headers));

    await signOut();
    skipAhead(1);
    await say("After.");
    await until(() => tabs.every((tab) => tab.isClosed || tab.has("After.")));
    expect(tabs.map((tab) => tab.has("event_received"))).toEqual([true, false, true, false]);
  });

  it("goes on when its member's role changes", async () => {
    const admin = await newAdmin();
    const { token, email } = await newMember(admin, "operator");
    const { watch, say } = await watched(admin);
    const seen = await watch(bearer(token));
    await ok(`PATCH /v1/tenants/me/members/${email}`, { as: admin.token, body: { role: "user" } });
    skipAhead(1);
    await say("After.");
    await until(() => seen.has("After."));
    expect(seen.isClosed).toBe(false);
  });

  it("ends for every watcher when its workspace is deleted during a run", async () => {
    const admin = await newAdmin();
    const member = await newMember(admin, "operator");
    const { watch, agent } = await watched(admin);
    const watchers = [await watch(bearer(admin.token)), await watch(bearer(member.token))];
    const reply = barrier();
    scriptModel([() => reply.wait().then(() => ({ text: "After." }))]);
    await agent.send();
    await until(() => watchers.every((seen) => seen.has("event_received")));

    await ok(`DELETE /v1/workspaces/${admin.workspace_id}`, { as: admin.token });
    skipAhead(1);
    reply.open();
    await until(() => watchers.every((seen) => seen.isClosed));
    expect(watchers.some((seen) => seen.has("After."))).toBe(false);
  });

  it("goes on when its token merely expires", async () => {
    const admin = await newAdmin();
    const { watch, say } = await watched(admin);
    skipAhead(14 * 60);
    const seen = await watch(bearer(admin.token));
    skipAhead(2 * 60);
    await say("After.");
    await until(() => seen.has("After."));
    expect(seen.isClosed).toBe(false);
  });
});
