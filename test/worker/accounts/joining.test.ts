import { env } from "cloudflare:workers";
import { decodeJwt } from "jose";
import { describe, expect, it } from "vitest";
import {
  call,
  invite,
  newAdmin,
  newClient,
  newEmail,
  ORIGIN,
  ok,
  outcomeOf,
  ownerToken,
  PASSWORD,
  skipAhead,
  wholeDatabase,
} from "./people.ts";

const account = (more = {}) => ({ email: newEmail(), password: PASSWORD, ...more });
const setUp = (secret, options) =>
  call("POST /v1/setup", { body: account({ setup_secret: secret }), ...options });
const accept = (token, more) => call("POST /v1/invitations/accept", { body: account({ token, ...more }) });
const outcomes = async (calls) => (await Promise.all(calls)).map(({ outcome }) => outcome).sort();

// In this order: the file's tests share one deployment.
describe("a new deployment", () => {
  it("lets nobody sign up before it has an owner", async () => {
    expect(await ok("GET /v1/auth")).toMatchObject({ needs_setup: true, issuer: null, visitor: null });
    expect(await outcomeOf("POST /v1/signup", { body: account() })).toBe("403 UZ-ACCOUNT-003");
  });

  it("refuses to run on a secret that is short enough to guess", async () => {
    const { outcome, json } = await setUp("hunter2", { settings: { SETUP_SECRET: "hunter2" } });
    expect([outcome, json.detail]).toEqual(["503 UZ-INTERNAL-004", expect.stringContaining("SETUP_SECRET")]);
  });

  it("stops a client after ten wrong set-up secrets, even when sent at once", async () => {
    const client = newClient();
    const guesses = await outcomes(Array.from({ length: 12 }, () => setUp("wrong", { client })));
    expect(guesses).toEqual([...Array(10).fill("403 UZ-ACCOUNT-001"), ...Array(2).fill("429 UZ-REQ-004")]);
    const sameNetwork = client.replace("::1", "::2");
    const refused = await setUp(env.SETUP_SECRET, { client: sameNetwork });
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(800);
  });

  it("gets one owner when two set it up at once", async () => {
    const both = await Promise.all([setUp(` ${env.SETUP_SECRET}\r\n`), setUp(env.SETUP_SECRET)]);
    expect(await outcomes(both)).toEqual(["201", expect.stringMatching(/^409 /)]);
    expect((await setUp(env.SETUP_SECRET)).outcome).toBe("409 UZ-ACCOUNT-002");
    const owner = both.find(({ outcome }) => outcome === "201").json;
    const claims = decodeJwt(owner.token);
    expect(claims).toMatchObject({
      iss: ORIGIN,
      sub: owner.user_id,
      metadata: { tenant_id: owner.tenant_id, role: "admin" },
    });
    expect(claims.exp - claims.iat).toBeCloseTo(900, -1);
    expect(await ok("GET /v1/me", { as: owner.token })).toMatchObject({ is_owner: true, role: "admin" });
    const { items } = await ok("GET /v1/tenants/me/workspaces", { as: owner.token });
    expect(items.map(({ id }) => id)).toEqual([owner.workspace_id]);
    expect(await ok("GET /v1/tenants/me/billing", { as: owner.token })).toMatchObject({ mode: "postpaid" });
  });

  it("can be set up again, with the same tenant, once the owner's row is deleted", async () => {
    const before = await ok("GET /v1/tenants/me/workspaces", { as: await ownerToken() });
    const { key } = await ok("POST /v1/api-keys", { as: await ownerToken(), body: { key_name: "old" } });
    // The recipe in docs/accounts.md.
    const owner = "(select user_id from members where is_owner)";
    await env.DB.exec(
      `update tenant_keys set revoked_at = unixepoch() * 1000 where revoked_at is null and created_by in ${owner}`,
    );
    await env.DB.exec(`delete from users where id in ${owner}`);
    expect((await setUp(env.SETUP_SECRET)).json.workspace_id).toBe(before.items[0].id);
    expect(await outcomeOf("GET /v1/me", { as: key })).toBe("401 UZ-APIKEY-004");
  });
});

describe("sign-up", () => {
  it.each([undefined, "", "false"])("is closed when OPEN_SIGNUP is %j", async (OPEN_SIGNUP) => {
    expect(await outcomeOf("POST /v1/signup", { body: account(), settings: { OPEN_SIGNUP } })).toBe(
      "403 UZ-ACCOUNT-003",
    );
  });

  it("opens a prepaid tenant whose admin does not own the deployment", async () => {
    const { token } = await newAdmin();
    expect(await ok("GET /v1/me", { as: token })).toMatchObject({ role: "admin", is_owner: false });
    expect(await ok("GET /v1/tenants/me/billing", { as: token })).toMatchObject({
      mode: "prepaid",
      balance_nanos: 5e9,
    });
    expect(await wholeDatabase()).not.toContain(PASSWORD);
  });

  it("knows an address however it is typed", async () => {
    const body = account({ email: ` ${(await newAdmin()).email.toUpperCase()} ` });
    expect(await outcomeOf("POST /v1/signup", { body })).toBe("409 UZ-ACCOUNT-005");
  });

  it.each([{ password: "too short" }, { password: undefined }, { email: "nobody" }, { name: "a\u001b[2J" }])(
    "refuses %j",
    async (fault) => {
      expect(await outcomeOf("POST /v1/signup", { body: account(fault) })).toBe("400 UZ-REQ-001");
    },
  );
});

describe("an invitation", () => {
  it("admits one person with its role, even when two accept at once", async () => {
    const admin = await newAdmin();
    const { token, url } = await invite(admin, { role: "operator" });
    expect(url).toBe(`${ORIGIN}/invite#${token}`);
    expect(await wholeDatabase()).not.toContain(token);
    expect(await ok("POST /v1/invitations/preview", { body: { token } })).toMatchObject({
      role: "operator",
      invited_by: admin.email,
    });

    const emails = [newEmail(), newEmail()];
    expect(await outcomes(emails.map((email) => accept(token, { email })))).toEqual([
      "201",
      "403 UZ-ACCOUNT-003",
    ]);
    const { items } = await ok("GET /v1/tenants/me/members", { as: admin.token });
    expect(items.map(({ role }) => role)).toEqual(["admin", "operator"]);
    expect(await wholeDatabase()).not.toContain(emails.find((email) => email !== items[1].email));
  });

  it("is not used up by the wrong address, or by one that has an account", async () => {
    const admin = await newAdmin();
    const email = newEmail();
    const { token } = await invite(admin, { email: email.toUpperCase() });
    expect((await accept(token)).outcome).toBe("403 UZ-ACCOUNT-003");
    expect((await accept(token, { email: admin.email })).outcome).toBe("409 UZ-ACCOUNT-005");
    expect((await accept(token, { email })).json).toMatchObject({
      role: "user",
      workspace_id: admin.workspace_id,
    });
  });

  it("can be revoked by its own tenant only, and expires", async () => {
    const [admin, stranger] = [await newAdmin(), await newAdmin()];
    const [revoked, brief] = [await invite(admin), await invite(admin, { expires_in_hours: 0.1 })];
    const revoke = `DELETE /v1/tenants/me/invitations/${revoked.id}`;
    expect(await outcomeOf(revoke, { as: stranger.token })).toBe("404 UZ-ACCOUNT-007");
    await ok(revoke, { as: admin.token });
    expect((await accept(revoked.token)).outcome).toBe("403 UZ-ACCOUNT-003");
    expect(await ok("GET /v1/tenants/me/invitations", { as: admin.token })).toMatchObject({
      items: [{ id: brief.id }],
    });

    skipAhead(361);
    expect((await accept(brief.token)).outcome).toBe("403 UZ-ACCOUNT-003");
    expect(await ok("GET /v1/tenants/me/invitations", { as: admin.token })).toMatchObject({ total: 0 });
  });
});
