import { CliError, hasCode } from "../frame/errors.ts";
import { changeLogin, savedLogin } from "../state/logins.ts";
import { ApiClient } from "./api.ts";

/** A client that acts as the login saved for `url`, and refreshes its token when the server refuses it. */
export function savedLoginClient(url: string): ApiClient {
  return new ApiClient(
    url,
    async () => {
      const login = savedLogin(url);
      if (login) return login.token;
      throw notLoggedIn(url);
    },
    () => refresh(url),
  );
}

export function notLoggedIn(url: string): CliError {
  return new CliError("AUTH_REQUIRED", `You are not logged in to ${url}.`, {
    hint: url.startsWith("https:")
      ? `Run \`zombiectl login --api ${url}\`.`
      : "Run `zombiectl dev` for a platform on this machine, or `zombiectl login --api <url>` for your team's.",
  });
}

async function refresh(url: string): Promise<string | undefined> {
  const refresh_token = savedLogin(url)?.refresh_token;
  if (refresh_token === undefined) return undefined;
  const { token } = await new ApiClient(url)
    .call("POST /v1/auth/refresh", { body: { refresh_token } })
    .catch((error: CliError) => {
      if (!hasCode(error, "UZ-AUTH-002")) throw error;
      throw new CliError(error.code, `Your login to ${url} has expired or was revoked.`, error.details);
    });
  // Refresh tokens do not rotate, so commands may race here; only a logout or a new login must not be undone.
  await changeLogin(url, (login) => (login?.refresh_token === refresh_token ? { ...login, token } : login));
  return token;
}
