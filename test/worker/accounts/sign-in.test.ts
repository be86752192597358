import { env } from "cloudflare:workers";
import { assert, asyncProperty, stringMatching } from "fast-check";
import { decodeJwt, UnsecuredJWT } from "jose";
import { describe, expect, it, vi } from "vitest";
import { authenticate } from "../../../src/accounts/authenticate.ts";
import { sweepAccounts } from "../../../src/accounts/sweep.ts";
import { signToken } from "../../../src/accounts/tokens.ts";
import {
  browserOf,
  call,
  invite,
  newAdmin,
  newClient,
  ORIGIN,
  ok,
  outcomeOf,
  PASSWORD,
  skipAhead,
} from "./people.ts";

const signIn = (email, password, options) =>
  call("POST /v1/auth/sign-in", { body: { email, password }, ...options });
const me = (options) => outcomeOf("GET /v1/me", options);

const admin = await newAdmin();

describe("a bearer token", () => {
  const sign = async (claims, signer = env) =>
    (
      await signToken(
        signer,
        { userId: admin.user_id, tenantId: admin.tenant_id, role: "admin", ...claims },
        { origin: ORIGIN },
      )
    ).token;

  it("expires after 15 minutes", async () => {
    skipAhead(901);
    expect(await me({ as: admin.token })).toBe("401 UZ-AUTH-003");
  });

  it("is refused when unsigned, or signed by another deployment", async () => {
    expect(await me({ as: new UnsecuredJWT(decodeJwt(admin.token)).encode() })).toBe("401 UZ-AUTH-002");
    expect(await me({ as: await sign({}, { AUTH_SECRET: "x".repeat(32) }) })).toBe("401 UZ-AUTH-002");
  });

  it("gives 401 for any text at all", async () => {
    const tokens = stringMatching(/^(zmb_|zmb_t_|eyJhbGciOiJIUzI1NiJ9\.)?[ -~]{0,40}$/);
    await assert(
      asyncProperty(tokens, async (as) => void expect(await me({ as })).toMatch(/^401 /)),
      { seed: 7, numRuns: 60 },
    );
  });

  it("is held to its claims", async () => {
    expect(await me({ as: await sign({ role: "root" }) })).toBe("403 UZ-AUTH-010");
    expect(await me({ as: await sign({ tenantId: "another" }) })).toBe("403 UZ-AUTH-001");
    const as = await sign({ workspaceId: admin.workspace_id });
    const other = await ok("POST /v1/workspaces", { as: admin.token, body: { name: "other" } });
    expect(await outcomeOf(`GET /v1/workspaces/${admin.workspace_id}`, { as })).toBe("200");
    expect(await outcomeOf(`GET /v1/workspaces/${other.workspace_id}`, { as })).toBe("403 UZ-AUTH-001");
    expect(await outcomeOf("POST /v1/api-keys", { as, body: { key_name: "wider" } })).toBe("403 UZ-AUTH-001");
  });

  it("cannot renew itself", async () => {
    expect(await outcomeOf("POST /v1/auth/token", { as: admin.token })).toBe("403 UZ-AUTH-001");
  });

  it("costs one query, as a cookie does", async () => {
    for (const headers of [{ authorization: `Bearer ${admin.token}` }, await browserOf(admin)]) {
      const prepare = vi.fn((query) => env.DB.prepare(query));
      await authenticate({ ...env, DB: { prepare } }, new Request(ORIGIN, { headers }));
      expect(prepare).toHaveBeenCalledOnce();
    }
  });
});

describe("a browser session", () => {
  it("lives in a cookie that scripts and sibling hosts cannot reach", async () => {
    const { headers } = await signIn(` ${admin.email.toUpperCase()}`, PASSWORD);
    const [cookie, ...attributes] = headers.get("set-cookie").split("; ");
    expect(cookie).toMatch(/^__Host-zombie\.session_token=/);
    expect(attributes).toEqual(expect.arrayContaining(["HttpOnly", "Secure", "SameSite=Lax", "Path=/"]));
    expect(await me({ headers: { cookie } })).toBe("200");
    expect(await me({ headers: { cookie: cookie.replace(/\.[^.]+$/, "") } })).toBe("401 UZ-AUTH-002");
  });

  it.each([{ origin: "https://other.test" }, { origin: "null" }, {}])(
    "cannot write or open a socket with %j",
    async (from) => {
      const headers = { cookie: (await browserOf(admin)).cookie, ...from };
      expect(await outcomeOf("POST /v1/auth/token", { headers })).toBe("403 UZ-AUTH-001");
      expect(await me({ headers: { ...headers, upgrade: "websocket" } })).toBe("403 UZ-AUTH-001");
    },
  );

  it("cannot be started from another site", async () => {
    const { outcome } = await signIn(admin.email, PASSWORD, { headers: { origin: "https://other.test" } });
    expect(outcome).toBe("403 UZ-AUTH-001");
  });

  it("ends on sign-out, and after a week", async () => {
    const [first, second] = [await browserOf(admin), await browserOf(admin)];
    await ok("POST /v1/auth/sign-out", { headers: first });
    expect([await me({ headers: first }), await me({ headers: second })]).toEqual(["401 UZ-AUTH-002", "200"]);
    skipAhead(7 * 86_400 + 1);
    expect(await me({ headers: second })).toBe("401 UZ-AUTH-002");
  });

  it("ends elsewhere when the password changes", async () => {
    const person = await newAdmin();
    const [headers, elsewhere] = [await browserOf(person), await browserOf(person)];
    const change = (current_password) =>
      outcomeOf("PUT /v1/me/password", {
        headers,
        body: { current_password, new_password: "a new pass phrase" },
      });
    expect(await change("a wrong guess")).toBe("401 UZ-ACCOUNT-006");
    expect(await change(PASSWORD)).toBe("204");
    expect(await me({ headers: elsewhere })).toBe("401 UZ-AUTH-002");
    expect((await signIn(person.email, PASSWORD)).outcome).toBe("401 UZ-ACCOUNT-006");
    expect(await me({ headers: await browserOf(person, "a new pass phrase") })).toBe("200");
  });
});

describe("signing in", () => {
  it("does not tell a wrong password from an unknown address", async () => {
    const [known, unknown] = [
      await signIn(admin.email, "wrong"),
      await signIn("nobody@example.test", "wrong"),
    ];
    expect([known.outcome, known.json.detail]).toEqual(["401 UZ-ACCOUNT-006", unknown.json.detail]);
  });

  it("stops a client after ten failures, for 15 minutes, without locking the person out", async () => {
    const client = newClient();
    const attempt = async (password) => (await signIn(admin.email, password, { client })).outcome;
    expect(await attempt(PASSWORD)).toBe("204");
    for (let failures = 0; failures < 10; failures++)
      expect(await attempt("wrong")).toBe("401 UZ-ACCOUNT-006");
    expect(await attempt(PASSWORD)).toBe("429 UZ-REQ-004");
    expect((await signIn(admin.email, PASSWORD)).outcome).toBe("204");
    skipAhead(901);
    expect(await attempt(PASSWORD)).toBe("204");
  });

  it("exposes nothing of better-auth's own API", async () => {
    const body = { email: "intruder@example.test", password: PASSWORD, name: "x" };
    expect(await outcomeOf("POST /auth/sign-up/email", { body })).toBe("404 UZ-REQ-003");
  });
});

it("sweeps away what has expired, and nothing else", async () => {
  await invite(admin);
  await ok("POST /v1/auth/token", { headers: { ...(await browserOf(admin)), "idempotency-key": "k" } });
  const tables = ["invitations", "browser_sessions", "attempts", "idempotent_requests", "users", "members"];
  const counts = () =>
    Promise.all(tables.map((table) => env.DB.prepare(`select count(*) n from ${table}`).first("n")));
  const before = await counts();
  expect(before).not.toContain(0);
  await sweepAccounts(env, Date.now());
  expect(await counts()).toEqual(before);
  await sweepAccounts(env, Date.now() + 8 * 86_400_000);
  expect(await counts()).toEqual([0, 0, 0, 0, ...before.slice(-2)]);
});
