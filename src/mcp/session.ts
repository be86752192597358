import { Client, type FetchLike, type RequestOptions, SdkHttpError } from "@modelcontextprotocol/client";
import type { McpServer } from "../bundle/config.ts";
import { isProblem, Problem } from "../errors/problem.ts";
import { bearerAuth } from "../firewall/auth.ts";
import { NotSent } from "../firewall/firewall.ts";
import type { Firewall } from "../firewall/types.ts";
import { clip } from "../text/clip.ts";
import { type ResultHook, rewriteMessages } from "./messages.ts";
import { isErrorReply, Transport } from "./transport.ts";

const TIMEOUT_MS = 60_000;
const GOODBYE_TIMEOUT_MS = 2000;
const MAX_MESSAGE_BYTES = 4 * 2 ** 20;
const MAX_LIST_PAGES = 10;

/**
 * Connects, runs `use`, and disconnects, so that no session has to outlive a restart or a wait for
 * approval. Throws a Problem: UZ-TOOL-003 where the server may have acted without saying so.
 */
export async function withSession<Result>(
  server: McpServer,
  firewall: Firewall,
  use: (client: Client, options: RequestOptions) => Promise<Result>,
  onResult?: ResultHook,
): Promise<Result> {
  const client = new Client(
    { name: "zombie-edge", version: "1" },
    // The SDK's diagnostics quote what a server sent, which does not belong in the deployment's logs.
    { versionNegotiation: { mode: "auto" }, listMaxPages: MAX_LIST_PAGES, logger: {} },
  );
  const transport = new Transport(new URL(server.url), { fetch: through(firewall, server, onResult) });
  // The SDK only reports a broken event stream, and would wait out its timeout.
  const broken = new AbortController();
  client.onerror = (error) => {
    const problem = problemBehind(error);
    if (problem) broken.abort(problem);
  };

  const options = { timeout: TIMEOUT_MS, signal: broken.signal };
  try {
    await client.connect(transport, options);
    return await use(client, options);
  } catch (error) {
    if (NotSent.caused(error)) throw error;
    throw problemBehind(broken.signal.reason) ?? problemBehind(error) ?? explain(error, server);
  } finally {
    // A server ends idle sessions by itself, so a failed goodbye must not cost the result.
    await transport.terminateSession().catch(() => {});
    await client.close();
  }
}

function through(firewall: Firewall, { credential }: McpServer, onResult?: ResultHook): FetchLike {
  return async (url, { method = "GET", body, signal, ...init } = {}) => {
    const headers = new Headers(init.headers);
    // Decline the standing stream for notifications, as a server may: nothing here listens to it.
    if (method === "GET" && !headers.has("last-event-id")) return new Response(null, { status: 405 });
    const response = await firewall.send({
      method,
      url: String(url),
      headers: Object.fromEntries(headers),
      body: typeof body === "string" ? body : undefined,
      auth: credential === undefined ? undefined : bearerAuth(credential),
      signal: signal ?? undefined,
      timeoutMs: method === "DELETE" ? GOODBYE_TIMEOUT_MS : TIMEOUT_MS,
      maxBytes: MAX_MESSAGE_BYTES,
    });
    return rewriteMessages(response, onResult);
  };
}

/** The SDK wraps what the firewall throws. */
function problemBehind(error: unknown): Problem | undefined {
  if (isProblem(error)) return error;
  return error instanceof Error ? problemBehind(error.cause) : undefined;
}

function explain(error: unknown, { name, credential }: McpServer): Problem {
  const status = error instanceof SdkHttpError ? error.status : undefined;
  const detail = clip(error instanceof Error ? error.message : String(error), 2000);
  const message = `The MCP server "${name}" failed${status ? ` with HTTP ${status}` : ""}: ${detail}`;
  if (status === 401 || status === 403) {
    const hint = credential
      ? `Check the token in the credential "${credential}".`
      : `Give "${name}" a \`credential\` under \`mcp\` in TRIGGER.md.`;
    return new Problem("UZ-TOOL-002", message, { hint });
  }
  const isRefusal = isErrorReply(error) || (status !== undefined && status < 500);
  return new Problem(isRefusal ? "UZ-TOOL-002" : "UZ-TOOL-003", message);
}
