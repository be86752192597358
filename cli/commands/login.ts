import { ApiClient } from "../client/api.ts";
import { savedLoginClient } from "../client/saved-login.ts";
import { command } from "../frame/command.ts";
import { CliError } from "../frame/errors.ts";
import type { Session } from "../frame/session.ts";
import { confirm } from "../input/prompts.ts";
import { readText } from "../input/read-text.ts";
import { done, next, printNote, warning } from "../output/print.ts";
import { bold } from "../output/text.ts";
import { type Login, savedLogin, saveLogin } from "../state/logins.ts";
import { activeWorkspace, setActiveWorkspace } from "../state/workspaces.ts";

const SYSTEM_NAMES: Record<string, string> = { darwin: "macos", win32: "windows" };

export default command({
  summary: "Log in to a platform, and make it the default one",
  details:
    "It takes a token from --token, ZOMBIE_TOKEN, ZOMBIE_API_KEY or a pipe. With none, a terminal opens the " +
    "browser, where you approve the login and get a six-digit code to type back.",
  flags: {
    tokenName: {
      value: "label",
      description: "this device's name on the approval page (default: <system>-cli)",
    },
    force: { description: "replace a working login without asking" },
  },
  examples: [
    "zombiectl login --api https://agents.example.com",
    "zombiectl login --token-name work-laptop --no-open",
    'printf %s "$MY_TOKEN" | zombiectl login',
  ],
  async run({ tokenName, force }, session) {
    const { url } = session.api;
    const previous = savedLogin(url);
    if (previous && !force && session.canPrompt) await confirmReplacing(session);

    const login = await obtainLogin(session, tokenName);
    const api = new ApiClient(url, async () => login.token);
    const caller = await api.call("GET /v1/me", {});
    await saveLogin(url, login);
    if (previous?.refresh_token) await retire(api, previous.refresh_token);
    const workspace = await chooseWorkspace(api).catch(() => undefined);

    const result = {
      status: "complete",
      session_id: login.session_id ?? null,
      token_saved: true,
      api_url: url,
    };
    const who = caller.kind === "person" ? caller.email : `a key of ${caller.email}`;
    await session.show({ ...result, workspace_id: workspace?.id ?? null }, () => [
      done(`Logged in to ${url} as `, bold(who), ` (${caller.role}).`),
      workspace ? ["  Workspace: ", bold(workspace.name)] : next("`zombiectl workspace add`"),
    ]);
  },
});

async function confirmReplacing(session: Session): Promise<void> {
  const current = await savedLoginClient(session.api.url)
    .call("GET /v1/me", {})
    .catch(() => undefined);
  if (current) await confirm(session, `You are already logged in as ${current.email}. Replace that login?`);
}

async function obtainLogin(session: Session, tokenName?: string): Promise<Omit<Login, "saved_at">> {
  if (session.givenToken) return { token: session.givenToken.token };
  if (session.canPrompt) {
    const { deviceLogin } = await import("../client/device-login.ts");
    return deviceLogin(session, tokenName ?? `${SYSTEM_NAMES[process.platform] ?? process.platform}-cli`);
  }
  const token = process.stdin.isTTY ? "" : (await readText("-")).trim();
  if (token !== "") return { token };
  throw new CliError("AUTH_REQUIRED", "There is no token, and no terminal to type a code into.", {
    hint: "Supply a token with --token, in ZOMBIE_TOKEN, or piped to stdin.",
  });
}

/** A refresh token that no file holds any more should not stay valid. */
async function retire(api: ApiClient, refresh_token: string): Promise<void> {
  await api.anonymous
    .call("POST /v1/auth/logout", { body: { refresh_token } })
    .catch((error) => printNote(warning(`The login that this replaces was not revoked: ${error.message}`)));
}

/** Keeps the active workspace if this login can see it, and otherwise takes the oldest. */
async function chooseWorkspace(api: ApiClient): Promise<{ id: string; name: string } | undefined> {
  const { items } = await api.call("GET /v1/tenants/me/workspaces", {});
  const current = activeWorkspace(api.url);
  const workspace = items.find(({ id }) => id === current) ?? items[0];
  await setActiveWorkspace(api.url, workspace?.id);
  return workspace;
}
