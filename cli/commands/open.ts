import { pagePath, SIGN_IN_FRAGMENT } from "../../src/wording/addresses.ts";
import { fetchAgent } from "../client/agents.ts";
import { command } from "../frame/command.ts";
import type { Session } from "../frame/session.ts";
import { agentArgument } from "../frame/values.ts";
import { openBrowser } from "../output/browser.ts";
import { cyan, dim } from "../output/text.ts";
import { savedLogin } from "../state/logins.ts";

/** Only a login that was approved in a browser can sign one in. A token or a key cannot. */
async function signInFragment({ api, givenToken }: Session): Promise<string> {
  const refresh_token = givenToken ? undefined : savedLogin(api.url)?.refresh_token;
  if (!refresh_token) return "";
  const { token } = await api.anonymous.call("POST /v1/auth/links", { body: { refresh_token } });
  return SIGN_IN_FRAGMENT + token;
}

export default command({
  summary: "Open the dashboard in a browser",
  details: "After `zombiectl login` in a browser, the link also signs you in: once, within ten minutes.",
  arguments: { agent: { ...agentArgument, optional: true } },
  examples: ["zombiectl open", "zombiectl open platform-ops --no-open"],
  async run({ agent }, session) {
    const { workspace_id } = await session.workspace();
    const name = agent && (await fetchAgent(session.api, { workspace_id, zombie_id: agent })).name;
    const fragment = await signInFragment(session);
    const url = session.api.url + pagePath(workspace_id, name) + fragment;
    await session.show({ url, signs_in: fragment !== "" }, () => [
      cyan(url),
      fragment !== "" && dim("This link signs in as you, once, within ten minutes. Do not share it."),
    ]);
    if (session.flags.open && !session.json) await openBrowser(url);
  },
});
