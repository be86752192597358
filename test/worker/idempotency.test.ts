import { env } from "cloudflare:workers";
import { expect, it } from "vitest";
import { signToken } from "../../src/accounts/tokens.ts";
import { browserOf, call, newAdmin, ORIGIN, ok, skipAhead, wholeDatabase } from "./accounts/people.ts";

const admin = await newAdmin();

const send = (key, route, body, as = admin.token) =>
  call(route, { as, body, headers: { "idempotency-key": key } });
const createKey = (key, key_name, as) => send(key, "POST /v1/api-keys", { key_name }, as);

it("gives a repeat the first answer, which is stored sealed", async () => {
  const [first, repeat] = [await createKey("a", "once"), await createKey("a", "once")];
  expect([repeat.outcome, repeat.json]).toEqual(["201", first.json]);
  expect([first, repeat].map(({ headers }) => headers.get("idempotent-replayed"))).toEqual([null, "true"]);
  expect(await wholeDatabase()).not.toContain(first.json.key);
});

it("answers a repeated DELETE as it did the first", async () => {
  const { workspace_id } = await ok("POST /v1/workspaces", { as: admin.token });
  const remove = async (key) => (await send(key, `DELETE /v1/workspaces/${workspace_id}`)).outcome;
  expect([await remove("b"), await remove("b"), await remove("c")]).toEqual([
    "204",
    "204",
    "404 UZ-WORKSPACE-001",
  ]);
});

it("does the work once when repeats come together", async () => {
  const as = (await newAdmin()).token;
  const answers = await Promise.all(
    Array.from({ length: 8 }, () => send("d", "POST /v1/workspaces", {}, as)),
  );
  expect(new Set(answers.map(({ outcome }) => outcome))).toEqual(new Set(["201", "425 UZ-REQ-006"]));
  expect(await ok("GET /v1/tenants/me/workspaces", { as })).toMatchObject({ total: 2 });
});

it("refuses another body or path under the same key", async () => {
  await createKey("e", "first");
  expect((await createKey("e", "second")).outcome).toBe("422 UZ-REQ-005");
  expect((await send("e", "POST /v1/workspaces", { key_name: "first" })).outcome).toBe("422 UZ-REQ-005");
});

it("shares no answer with another caller, nor with a narrower token of the same person", async () => {
  const first = await createKey("f", "mine");
  expect((await createKey("f", "mine", (await newAdmin()).token)).json.key).not.toBe(first.json.key);
  const narrower = await signToken(
    env,
    { userId: admin.user_id, tenantId: admin.tenant_id, role: "user" },
    { origin: ORIGIN },
  );
  expect((await createKey("f", "mine", narrower.token)).outcome).toBe("403 UZ-AUTH-009");
});

it("does not remember a failure", async () => {
  const revoke = async () => (await send("g", "PATCH /v1/api-keys/later", { active: false })).outcome;
  expect(await revoke()).toBe("404 UZ-APIKEY-003");
  await createKey("h", "later");
  expect(await revoke()).toBe("200");
});

it("keeps no request body", async () => {
  const body = { name: "github", data: { api_token: "ghp_never_in_the_clear" } };
  expect((await send("i", `POST /v1/workspaces/${admin.workspace_id}/credentials`, body)).outcome).toBe(
    "201",
  );
  expect(await wholeDatabase()).not.toContain(body.data.api_token);
});

it("forgets a key after a day", async () => {
  const headers = { ...(await browserOf(admin)), "idempotency-key": "j" };
  const create = async () => (await ok("POST /v1/workspaces", { headers })).workspace_id;
  const first = await create();
  skipAhead(86_000);
  expect(await create()).toBe(first);
  skipAhead(401);
  expect(await create()).not.toBe(first);
});

it("refuses a key that is too long", async () => {
  expect((await createKey("k".repeat(256), "long")).outcome).toBe("400 UZ-REQ-001");
});
