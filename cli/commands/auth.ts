import { decodeJwt } from "jose/jwt/decode";
import type { ApiClient } from "../client/api.ts";
import { notLoggedIn } from "../client/saved-login.ts";
import { command, group } from "../frame/command.ts";
import { CliError } from "../frame/errors.ts";
import { pick } from "../input/pick.ts";
import { localTime, relativeTime, state } from "../output/format.ts";
import { done, next } from "../output/print.ts";
import { fields, table } from "../output/table.ts";
import { bold } from "../output/text.ts";
import { savedLogin } from "../state/logins.ts";

interface Claims {
  tenant_id?: string;
  role?: string;
  metadata?: { tenant_id?: string; role?: string };
}

const status = command({
  summary: "Show which token is in use, and whether the server accepts it",
  details: "It exits 1 with no token or a refused one, and 0 when the server cannot be reached.",
  examples: ["zombiectl auth status", "zombiectl auth status --json | jq .server_check.status"],
  async run(_, session) {
    const { api, givenToken } = session;
    // The probe comes first, since it may refresh the saved token.
    const { check, caller } = await probe(api);
    const login = givenToken ? undefined : savedLogin(api.url);
    const token = givenToken?.token ?? login?.token;
    if (token === undefined) {
      const { code, message, details } = notLoggedIn(api.url);
      const extra = { authenticated: false, source: "none", api_url: api.url };
      throw new CliError(code, message, { ...details, extra });
    }

    const claims = claimsOf(token);
    const authenticated = check.status !== "unauthorized";
    process.exitCode = authenticated ? 0 : 1;
    const report = {
      authenticated,
      source: givenToken?.source ?? "file",
      api_url: api.url,
      saved_at: login?.saved_at ?? null,
      session_id: login?.session_id ?? null,
      token_name: login?.token_name ?? null,
      token: claims,
      server_check: check,
    };
    const renewal = login?.refresh_token ? ", and refreshes by itself" : "";
    await session.show(report, async () => [
      ...(await fields({
        Platform: api.url,
        Account: caller && [bold(caller.email), ` (${caller.role} of ${caller.tenant_name})`],
        Token: givenToken ? `from ${givenToken.name}` : login && `saved ${localTime(login.saved_at)}`,
        Device: login?.token_name,
        Expires: claims?.exp_at ? relativeTime(claims.exp_at) + renewal : undefined,
        Server: [state(check.status), check.error ? `: ${check.error}` : ""],
      })),
      !authenticated && next(givenToken ? `replace or remove ${givenToken.name}.` : "`zombiectl login`"),
    ]);
  },
});

const devices = command({
  summary: "List the terminals that are logged in as you",
  examples: ["zombiectl auth devices"],
  async run(_, session) {
    const devices = await session.api.call("GET /v1/me/devices", {});
    await session.show(devices, () =>
      table(devices.items, "No terminal holds a refresh token of yours.", {
        name: ({ name }) => name,
        id: ({ id }) => id,
        "last used": ({ last_used_at }) => relativeTime(last_used_at),
        expires: ({ expires_at }) => relativeTime(expires_at),
      }),
    );
  },
});

const revoke = command({
  summary: "Log another terminal out, such as a lost laptop",
  arguments: { device: { description: "the terminal's name or id" } },
  examples: ["zombiectl auth revoke work-laptop"],
  async run({ device }, session) {
    const { items } = await session.api.call("GET /v1/me/devices", {});
    const { id, name } = pick(items, device, {
      noun: "device",
      listedBy: "zombiectl auth devices",
      identify: ({ id, name }) => [id, name],
    });
    await session.api.call("DELETE /v1/me/devices/{device_id}", { params: { device_id: id } });
    await session.show({ revoked: true, id }, () => [done(`${name} is logged out within 15 minutes.`)]);
  },
});

export default group("Inspect and revoke logins", { status, devices, revoke });

async function probe(api: ApiClient) {
  try {
    return { check: { status: "valid", error: null }, caller: await api.call("GET /v1/me", {}) };
  } catch (error) {
    if (!(error instanceof CliError) || error.code === "USAGE") throw error;
    const { status } = error.details;
    // An agent key is known to the server, though it may not ask this.
    if (error.code === "UZ-AUTH-001") return { check: { status: "valid", error: null } };
    return {
      check: {
        status: status === 401 || status === 403 ? "unauthorized" : "unreachable",
        error: error.message,
      },
    };
  }
}

/** What a JWT says of itself, unverified. API keys say nothing. */
function claimsOf(token: string) {
  try {
    const { iss, aud, sub, exp, metadata, ...topLevel } = decodeJwt<Claims>(token);
    const { tenant_id, role } = { ...topLevel, ...metadata };
    const exp_at = exp === undefined ? null : exp * 1000;
    return { iss, aud, sub, tenant_id, role, exp_at, expired: exp_at !== null && exp_at < Date.now() };
  } catch {
    return null;
  }
}
