import { expect, it } from "vitest";
import { newRecipient, sealFor } from "../../../src/accounts/key-exchange.ts";
import { browserOf, call, newAdmin, ORIGIN, ok, outcomeOf, skipAhead } from "./people.ts";

const SPENT = "401 UZ-ACCOUNT-008";
const admin = await newAdmin();
const browser = await browserOf(admin);

async function terminalLogin() {
  const { publicKey, open } = await newRecipient();
  const body = { public_key: publicKey, token_name: "laptop", refresh: true };
  const path = `/v1/auth/sessions/${(await ok("POST /v1/auth/sessions", { body })).session_id}`;
  const code = { verification_code: "042917" };
  await ok(`PATCH ${path}/approve`, {
    headers: browser,
    body: { ...(await sealFor(publicKey, "token")), ...code },
  });
  const { refresh } = await ok(`POST ${path}/verify`, { body: code });
  return { body: { refresh_token: await open(refresh) } };
}

const linkOf = async (login) => (await ok("POST /v1/auth/links", login)).token;

async function redeem(token, origin = ORIGIN) {
  const { outcome, headers } = await call("POST /v1/auth/links/redeem", {
    body: { token },
    headers: { origin },
  });
  const [cookie = ""] = headers.getSetCookie();
  return { outcome, cookie, headers: { cookie: cookie.split(";")[0], origin: ORIGIN } };
}

it("signs one browser in, even when several race, and not again after it signs out", async () => {
  const token = await linkOf(await terminalLogin());
  const answers = await Promise.all([redeem(token), redeem(token), redeem(token)]);
  expect(answers.map(({ outcome }) => outcome).sort()).toEqual(["204", SPENT, SPENT]);
  const { cookie, headers } = answers.find(({ outcome }) => outcome === "204");
  expect(cookie).toMatch(/^__Host-.*HttpOnly; Secure; SameSite=Lax/);
  expect(await ok("GET /v1/me", { headers })).toMatchObject({ email: admin.email });
  await ok("POST /v1/auth/sign-out", { headers });
  expect(await outcomeOf("GET /v1/me", { headers })).toBe("401 UZ-AUTH-002");
  expect((await redeem(token)).outcome).toBe(SPENT);
});

it("gives a terminal nothing that outlasts its own login", async () => {
  const login = await terminalLogin();
  const { headers } = await redeem(await linkOf(login));
  const unused = await linkOf(login);
  expect(await outcomeOf("POST /v1/auth/token", { headers })).toBe("403 UZ-AUTH-001");
  await ok("POST /v1/auth/logout", login);
  expect(await outcomeOf("GET /v1/me", { headers })).toBe("401 UZ-AUTH-002");
  expect((await redeem(unused)).outcome).toBe(SPENT);
  expect(await outcomeOf("POST /v1/auth/links", login)).toBe("401 UZ-AUTH-002");
});

it("refuses a link that is altered, sent by another site, or late", async () => {
  const token = await linkOf(await terminalLogin());
  for (const altered of ["", token.slice(0, -1), `${token}.`, token.replace(/\.[^.]+\./, "..")])
    expect((await redeem(altered)).outcome).toBe(SPENT);
  expect((await redeem(token, "https://elsewhere.test")).outcome).toBe("403 UZ-AUTH-001");
  skipAhead(601);
  expect((await redeem(token)).outcome).toBe(SPENT);
});
