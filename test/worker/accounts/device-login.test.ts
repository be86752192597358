import { describe, expect, it } from "vitest";
import { newRecipient, sealFor } from "../../../src/accounts/key-exchange.ts";
import {
  browserOf,
  call,
  newAdmin,
  newClient,
  ok,
  outcomeOf,
  PASSWORD,
  skipAhead,
  wholeDatabase,
} from "./people.ts";

const SESSIONS = "/v1/auth/sessions";
const CODE = "042917";
const DAY = 86_400;

const admin = await newAdmin();
const browser = { headers: await browserOf(admin) };

async function start(more = {}) {
  const terminal = await newRecipient();
  const client = newClient();
  const { session_id } = await ok(`POST ${SESSIONS}`, {
    body: { public_key: terminal.publicKey, token_name: "laptop", ...more },
  });
  const path = `${SESSIONS}/${session_id}`;
  const approval = { ...(await sealFor(terminal.publicKey, admin.token)), verification_code: CODE };
  return {
    terminal,
    path,
    approve: (by = { as: admin.token }, fault = {}) =>
      outcomeOf(`PATCH ${path}/approve`, { ...by, body: { ...approval, ...fault } }),
    verify: (verification_code = CODE, options = {}) =>
      call(`POST ${path}/verify`, { client, body: { verification_code }, ...options }),
  };
}

describe("a terminal's login", () => {
  it("hands over a token that the server cannot read", async () => {
    const { terminal, path, approve, verify } = await start();
    expect(await ok(`GET ${path}`)).toMatchObject({
      status: "pending",
      cli_public_key: terminal.publicKey,
      token_name: "laptop",
    });
    expect((await verify()).outcome).toBe("410 UZ-AUTH-014");
    expect(await approve(browser)).toBe("200");
    expect(await approve()).toBe("409 UZ-AUTH-015");
    expect(await ok(`GET ${path}`)).toMatchObject({ status: "verification_pending" });
    expect(await wholeDatabase()).not.toMatch(new RegExp(`"${CODE}"|${admin.token}`));

    const { json } = await verify();
    expect(Object.keys(json)).toEqual(["dashboard_public_key", "ciphertext", "nonce"]);
    expect(await terminal.open(json)).toBe(admin.token);
  });

  it("answers again for a minute, to the same client with the same code", async () => {
    const { approve, verify } = await start();
    await approve();
    const first = await verify();
    expect((await verify()).json).toEqual(first.json);
    expect((await verify(CODE, { client: newClient() })).outcome).toBe("410 UZ-AUTH-012");
    expect((await verify("000000")).outcome).toBe("410 UZ-AUTH-012");
    skipAhead(61);
    expect((await verify()).outcome).toBe("410 UZ-AUTH-012");
  });

  it("survives four wrong codes and any malformed ones", async () => {
    const { approve, verify } = await start();
    await approve();
    for (const code of ["12345", "1234567", "12345a", "١٢٣٤٥٦"])
      expect((await verify(code)).outcome).toBe("400 UZ-AUTH-018");
    for (let wrong = 0; wrong < 4; wrong++) expect((await verify("000000")).outcome).toBe("400 UZ-AUTH-011");
    expect((await verify()).outcome).toBe("200");
  });

  it("takes five guesses however many come at once, and limits their sender", async () => {
    const { approve, verify } = await start();
    await approve();
    const guesses = await Promise.all(Array.from({ length: 32 }, (_, n) => verify(String(900_000 + n))));
    const count = (outcome) => guesses.filter((guess) => guess.outcome === outcome).length;
    expect(["400 UZ-AUTH-011", "410 UZ-AUTH-013", "429 UZ-REQ-004"].map(count)).toEqual([5, 25, 2]);
    expect((await verify(CODE, { client: newClient() })).outcome).toBe("410 UZ-AUTH-013");
  });

  it("lasts five minutes, counted afresh from approval", async () => {
    const [ignored, prompt, late] = [await start(), await start(), await start()];
    skipAhead(290);
    await Promise.all([prompt.approve(), late.approve()]);
    skipAhead(290);
    expect(await ignored.approve()).toBe("401 UZ-AUTH-006");
    expect((await prompt.verify()).outcome).toBe("200");
    skipAhead(11);
    expect((await late.verify()).outcome).toBe("401 UZ-AUTH-006");
  });

  it("can be denied, and logout aborts only one's own", async () => {
    const { token: as } = await newAdmin();
    const [denied, mine, theirs] = [await start(), await start(), await start()];
    await ok(`DELETE ${denied.path}`, { as });
    expect(await denied.approve()).toBe("410 UZ-AUTH-013");
    await Promise.all([mine.approve({ as }), theirs.approve()]);
    expect(await outcomeOf(`DELETE ${theirs.path}`, { as })).toBe("403 UZ-AUTH-001");
    expect(await ok(`DELETE ${SESSIONS}/all`, { as })).toEqual({ aborted_count: 1 });
    expect([(await mine.verify()).outcome, (await theirs.verify()).outcome]).toEqual([
      "410 UZ-AUTH-013",
      "200",
    ]);
  });

  it("names the field that is malformed", async () => {
    const { terminal, approve } = await start();
    const begin = (fault) =>
      outcomeOf(`POST ${SESSIONS}`, { body: { public_key: terminal.publicKey, token_name: "x", ...fault } });
    for (const public_key of ["", "not a key", `${terminal.publicKey.slice(0, -6)}AAAAAA`]) {
      expect(await begin({ public_key })).toBe("400 UZ-AUTH-016");
    }
    for (const token_name of [" ", "x".repeat(65), "a\nb", "a\u202eb"])
      expect(await begin({ token_name })).toBe("400 UZ-AUTH-017");
    expect(await approve(undefined, { dashboard_public_key: "AAAA" })).toBe("400 UZ-AUTH-016");
    expect(await approve(undefined, { verification_code: "12" })).toBe("400 UZ-AUTH-018");
    expect(await approve(undefined, { ciphertext: "A".repeat(20_000) })).toBe("400 UZ-AUTH-019");
    expect(await approve(undefined, { nonce: "AAAA" })).toBe("400 UZ-AUTH-020");
    expect(await outcomeOf(`GET ${SESSIONS}/unknown`)).toBe("404 UZ-AUTH-005");
  });
});

describe("a refresh token", () => {
  async function login(by = browser) {
    const { terminal, approve, verify } = await start({ refresh: true });
    await approve(by);
    const { refresh } = (await verify()).json;
    return refresh && { body: { refresh_token: await terminal.open(refresh) } };
  }
  const refresh = (saved) => outcomeOf("POST /v1/auth/refresh", saved);

  it("is not given for a bearer token's approval", async () => {
    expect(await login({ as: admin.token })).toBeUndefined();
  });

  it("gives new tokens until logout, and is no bearer token itself", async () => {
    const saved = await login();
    expect(await wholeDatabase()).not.toContain(saved.body.refresh_token);
    expect(await outcomeOf("GET /v1/me", { as: saved.body.refresh_token })).toMatch(/^401/);
    skipAhead(DAY);
    const { token } = await ok("POST /v1/auth/refresh", saved);
    expect(await ok("GET /v1/me", { as: token })).toMatchObject({ email: admin.email });
    await ok("POST /v1/auth/logout", saved);
    expect(await refresh(saved)).toBe("401 UZ-AUTH-002");
  });

  it("lapses after 30 idle days, and after 90 in any case", async () => {
    const [busy, idle] = [await login(), await login()];
    for (let month = 0; month < 3; month++) {
      skipAhead(29 * DAY);
      expect(await refresh(busy)).toBe("200");
    }
    expect(await refresh(idle)).toBe("401 UZ-AUTH-002");
    skipAhead(4 * DAY);
    expect(await refresh(busy)).toBe("401 UZ-AUTH-002");
  });

  it("is revoked from the list of devices, or by a new password", async () => {
    const person = await newAdmin();
    const theirs = { headers: await browserOf(person) };
    const [older, newer] = [await login(theirs), await login(theirs)];
    const revoke = `DELETE /v1/me/devices/${(await ok("GET /v1/me/devices", theirs)).items[0].id}`;
    expect(await outcomeOf(revoke, browser)).toBe("404 UZ-AUTH-005");
    await ok(revoke, theirs);
    expect([await refresh(older), await refresh(newer)]).toEqual(["200", "401 UZ-AUTH-002"]);
    await ok("PUT /v1/me/password", {
      ...theirs,
      body: { current_password: PASSWORD, new_password: "a new pass phrase" },
    });
    expect(await refresh(older)).toBe("401 UZ-AUTH-002");
  });
});
