import { isProblem, Problem } from "../errors/problem.ts";
import { requestUrl } from "../firewall/address.ts";
import { readText } from "../firewall/answer.ts";
import { createFirewall } from "../firewall/firewall.ts";
import { kindOf } from "../firewall/kinds/index.ts";
import type { AskIssuer } from "../firewall/kinds/kind.ts";
import { createRedactor } from "../firewall/redact.ts";
import { secretsOf } from "../firewall/secrets.ts";
import type { Issued } from "../firewall/types.ts";
import type { Env } from "../platform/env.ts";
import { openedHosts } from "../private-hosts/openings.ts";
import { routeTo } from "../private-hosts/routes.ts";
import { clip } from "../text/clip.ts";
import type { Fields } from "./open.ts";

export const ISSUE_TIMEOUT_MS = 20_000;
const MAX_ANSWER_BYTES = 2 ** 20;

/** Trades a credential's secrets for short-lived ones, at its own token service and nowhere else. */
export async function issue(env: Env, workspaceId: string, fields: Fields): Promise<Issued> {
  const issuer = kindOf(fields)?.issuer;
  const url = issuer?.url(fields);
  if (!issuer || !url) throw new Problem("UZ-TOOL-002", "It was replaced by one that has no token service.");

  const opened = await openedHosts(env, workspaceId);
  const firewall = createFirewall({
    allowedHosts: [requestUrl(url).host],
    credentials: [],
    // Only the kind reads the answer, and a new token may share most of its text with the old one.
    redactor: createRedactor([]),
    routeTo: (host) => routeTo(env, opened, host),
    // Not the run's signal: a refresh that is cut off could lose a rotated token.
    signal: AbortSignal.timeout(ISSUE_TIMEOUT_MS),
  });
  const ask: AskIssuer = async (request) => {
    const response = await firewall.send({ ...request, keepFoundSecrets: true, maxBytes: MAX_ANSWER_BYTES });
    return { status: response.status, text: await readText(response) };
  };
  try {
    return await issuer.issue(url, fields, ask);
  } catch (error) {
    if (!isProblem(error)) throw error;
    const reason = clip(createRedactor(secretsOf(fields)).text(error.message), 400);
    const hint = error.code === "UZ-FW-001" ? "Store the token service's final address." : error.hint;
    throw new Problem("UZ-TOOL-002", reason, { hint });
  }
}
