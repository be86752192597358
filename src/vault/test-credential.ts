import { isProblem, Problem } from "../errors/problem.ts";
import { bearerAuth } from "../firewall/auth.ts";
import { createFirewall } from "../firewall/firewall.ts";
import { createRedactor } from "../firewall/redact.ts";
import { secretsOf } from "../firewall/secrets.ts";
import type { BoundCredential, Firewall } from "../firewall/types.ts";
import type { Env } from "../platform/env.ts";
import { openedHosts } from "../private-hosts/openings.ts";
import { routeTo } from "../private-hosts/routes.ts";
import { serviceOfCredential } from "../tools/skills/binding.ts";
import { bindCredential } from "./bind.ts";
import { type CredentialRecord, readSealed } from "./credentials.ts";
import { openCredential } from "./open.ts";

/** Clients wait 30 seconds for the API. */
const TIMEOUT_MS = 15_000;

export interface CredentialTest {
  status: "ok" | "failed" | "untested";
  detail: string;
  hint?: string;
  code?: string;
}

async function get(firewall: Firewall, name: string, url: string): Promise<string> {
  const response = await firewall.send({ method: "GET", url, auth: bearerAuth(name) });
  await response.discard();
  const said = `${response.url} answered ${response.status}.`;
  if (response.ok) return said;
  const isRefused = [401, 403].includes(response.status);
  const hint = isRefused ? "Check the credential's secrets, and what they may do." : "Check the URL.";
  throw new Problem("UZ-TOOL-002", said, { hint });
}

/** Resolves with what was shown to work, or with undefined when no harmless call is known. */
async function probe(
  firewall: Firewall,
  credential: BoundCredential,
  url?: string,
): Promise<string | undefined> {
  const { name, fields } = credential;
  if (url !== undefined) return get(firewall, name, url);
  if (typeof fields.mcp_url === "string") {
    const { withSession } = await import("../mcp/session.ts");
    const server = { name, url: fields.mcp_url, credential: name };
    const { tools } = await withSession(server, firewall, (client, options) => client.listTools({}, options));
    return `The MCP server accepted it, and lists ${tools.length} tools.`;
  }
  const skill = serviceOfCredential(name);
  // Without a way to sign in, it holds something else, such as a webhook's secret or URL.
  if (skill?.check && firewall.credentials[0]?.signIn) {
    await skill.check(firewall);
    return `The ${skill.name} skill made a call with it.`;
  }
  return (await credential.token?.()) && "Its token service issued a token.";
}

/** Makes one harmless call with a credential, through the firewall as a run would. */
export async function testCredential(
  env: Env,
  record: CredentialRecord,
  url?: string,
): Promise<CredentialTest> {
  if (record.isProvider)
    return {
      status: "untested",
      detail: "It is a model provider's key.",
      hint: "`zombiectl doctor` checks the model.",
    };
  try {
    const [fields, opened] = await Promise.all([
      readSealed(env, record).then((sealed) => openCredential(env, sealed)),
      openedHosts(env, record.workspaceId),
    ]);
    const credential = bindCredential(env, record, fields);
    const firewall = createFirewall({
      allowedHosts: credential.hosts,
      credentials: [credential],
      redactor: createRedactor(secretsOf(fields)),
      routeTo: (host) => routeTo(env, opened, host),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const detail = await probe(firewall, credential, url);
    if (detail) return { status: "ok", detail };
    const hint = `Name a URL that is safe to GET: \`zombiectl credential test ${record.name} --url <url>\`.`;
    return { status: "untested", detail: "No skill knows a harmless call for it.", hint };
  } catch (error) {
    if (!isProblem(error)) throw error;
    const { code, message, hint } = error;
    if (code !== "UZ-FW-001") return { status: "failed", code, detail: message, hint };
    // The firewall's own words are about an agent's allowlist, and here there is no agent.
    const bound = record.hosts.join(", ") || "no host";
    const detail = `The call led to a host that it is not bound to. It is bound to ${bound}.`;
    return {
      status: "failed",
      code,
      detail,
      hint: "Check its `host`. A redirect often leads to a sign-in page.",
    };
  }
}
