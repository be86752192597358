import * as v from "valibot";
import { StateFile } from "./state-file.ts";
import { setActiveWorkspace } from "./workspaces.ts";

export const LOCAL_PORT = 8787;

const loginSchema = v.object({
  token: v.string(),
  refresh_token: v.optional(v.string()),
  token_name: v.optional(v.string()),
  session_id: v.optional(v.string()),
  saved_at: v.number(),
});
export type Login = v.InferOutput<typeof loginSchema>;

const file = new StateFile(
  "credentials.json",
  v.object({
    version: v.literal(1),
    last_login_url: v.optional(v.string()),
    local_url: v.optional(v.string()),
    logins: v.record(v.string(), loginSchema),
  }),
  { version: 1, logins: {} },
);

export function defaultApiUrl(): string {
  const { last_login_url, local_url } = file.read();
  return last_login_url ?? local_url ?? `http://127.0.0.1:${LOCAL_PORT}`;
}

export function savedLogin(apiUrl: string): Login | undefined {
  return file.read().logins[apiUrl];
}

export function saveLogin(apiUrl: string, login: Omit<Login, "saved_at">): Promise<void> {
  return file.update((state) => {
    state.logins[apiUrl] = { ...login, saved_at: Date.now() };
    state.last_login_url = apiUrl;
  });
}

/** Replaces or removes a login. `change` sees the latest one, and no other command runs between. */
export function changeLogin(apiUrl: string, change: (current?: Login) => Login | undefined): Promise<void> {
  return file.update(({ logins }) => {
    const login = change(logins[apiUrl]);
    if (login) logins[apiUrl] = login;
    else delete logins[apiUrl];
  });
}

/**
 * Saves the local platform's login and active workspace. It becomes the default only when no login to another
 * platform is in force; the result says whether it did.
 */
export async function saveLocalLogin(
  apiUrl: string,
  login: Pick<Login, "token" | "refresh_token">,
  workspaceId: string,
): Promise<{ isDefault: boolean }> {
  await setActiveWorkspace(apiUrl, workspaceId);
  return file.update((state) => {
    const last = state.last_login_url;
    if (last && (last === state.local_url || !state.logins[last])) delete state.last_login_url;
    state.logins[apiUrl] = { ...login, token_name: "local", saved_at: Date.now() };
    state.local_url = apiUrl;
    return { isDefault: (state.last_login_url ?? apiUrl) === apiUrl };
  });
}
