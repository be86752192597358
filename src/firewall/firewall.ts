import { isProblem, Problem } from "../errors/problem.ts";
import { discardBody, type RedactedAnswer } from "./answer.ts";
import { signInOf } from "./auth.ts";
import { Connection } from "./connection.ts";
import { chainFilters } from "./filter.ts";
import { hostMatches, isPublicHost } from "./hosts.ts";
import { kindOf } from "./kinds/index.ts";
import { isRedirect, nextHop, signedParts } from "./redirects.ts";
import { firstHop, type Hop, isRead } from "./request.ts";
import { toolFields } from "./secrets.ts";
import { signed, signerOf } from "./signing.ts";
import { storedSecretFilter } from "./stored.ts";
import type {
  BoundCredential,
  Firewall,
  OutboundRequest,
  Redactor,
  Route,
  TextFilter,
  Token,
} from "./types.ts";

interface FirewallOptions {
  allowedHosts: readonly string[];
  credentials: readonly BoundCredential[];
  /** Asked before each request, so that one which is replaced or deleted is not sent again. */
  currentCredentials?(): Promise<readonly BoundCredential[]>;
  /** Must know the secrets of every credential. */
  redactor: Redactor;
  signal: AbortSignal;
  /** Called for every hop that the allowlist admits, before it is sent. Throws a Problem to refuse it. */
  checkHost?(host: string, method: string, url: URL): void;
  /** Like `checkHost`, for the whole URL with its secrets filled in. Its Problem must not quote the URL. */
  checkUrl?(url: URL): void;
  /** The way to a private host that is open to this workspace. Every other private name is refused. */
  routeTo?(host: string): Route | undefined;
  /** The line of `network.allow` in TRIGGER.md. */
  allowLine?: number;
  /** Checks each request in full, and then throws `NotSent` in place of sending it. */
  isDry?: boolean;
}

/** A request of a dry run has passed every check. */
export class NotSent extends Error {
  /** Libraries wrap what their transport throws. */
  static caused(error: unknown): boolean {
    return error instanceof NotSent || (error instanceof Error && NotSent.caused(error.cause));
  }
}

const MAX_REDIRECTS = 5;
const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_MAX_BYTES = 64 * 2 ** 20;

function forTools(credentials: readonly BoundCredential[]): BoundCredential[] {
  return credentials.map((bound) => ({ ...bound, fields: toolFields(bound.fields) }));
}

export function createFirewall(options: FirewallOptions): Firewall {
  const credentials = forTools(options.credentials);
  return {
    credentials: credentials.map(({ name, hosts, fields }) => ({
      name,
      hosts,
      fieldNames: Object.keys(fields),
      signIn: signInOf(fields),
      kind: kindOf(fields)?.name,
      addresses: { host: fields.host, url: fields.url, base_url: fields.base_url, region: fields.region },
    })),
    hasMarker: options.redactor.hasMarker,
    async send(request) {
      const current = (await options.currentCredentials?.()) ?? options.credentials;
      const isUnchanged = current === options.credentials;
      return send(request, { ...options, credentials: isUnchanged ? credentials : forTools(current) });
    },
  };
}

async function send(request: OutboundRequest, options: FirewallOptions): Promise<RedactedAnswer> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, maxBytes = DEFAULT_MAX_BYTES } = request;
  const signal = request.signal ? AbortSignal.any([options.signal, request.signal]) : options.signal;
  signal.throwIfAborted();

  const first = firstHop(request, options.credentials, (url, method) => admit({ url, method }, options));
  options.checkUrl?.(first.url);
  first.signer = signerOf(request, first, options.credentials);
  if (options.isDry) throw new NotSent("A dry run sends nothing.");
  let hop = first;
  let redactor: TextFilter = request.keepFoundSecrets ? options.redactor.stored : options.redactor;
  for (let redirects = 0; ; redirects++) {
    const connect = (sent: Hop) =>
      new Connection(sent, { redactor, stored: options.redactor.stored }, { signal, timeoutMs, maxBytes });
    const { connection, answer } = await exchange(hop, connect, options).catch((error: unknown) => {
      const isAfterWrite = redirects > 0 && !isRead(first.method);
      throw isAfterWrite && isProblem(error) ? outcomeUnknown(first, error.message) : error;
    });
    if (!isRedirect(answer)) {
      if (hop.method === first.method || answer.status < 400)
        return connection.redacted(answer, { redirected: redirects > 0, keepBom: request.keepBom });
      await discardBody(answer);
      throw outcomeUnknown(first, `The page that it led to answered ${answer.status}.`);
    }

    await discardBody(answer);
    try {
      if (redirects === MAX_REDIRECTS) {
        throw new Problem("UZ-FW-004", `${first.url.host} redirected more than ${MAX_REDIRECTS} times.`);
      }
      hop = nextHop(hop, answer, options);
      if (hop.url.host !== first.url.host && options.routeTo?.(hop.url.host)) {
        throw new Problem("UZ-FW-002", `No other host may redirect to the private host ${hop.url.host}.`, {
          hint: "Call it directly.",
        });
      }
      admit(hop, options);
      options.checkUrl?.(hop.url);
    } catch (error) {
      if (!isProblem(error)) throw error;
      const message = `The redirect was not followed. ${redactor.text(error.message)}`;
      const hint = redactor.text(error.hint);
      throw isRead(first.method)
        ? new Problem(error.code, message, { hint })
        : outcomeUnknown(first, message, hint);
    }
    if (hop.isSigned) redactor = chainFilters(storedSecretFilter(signedParts(hop.url)), redactor);
  }
}

/** Sends one hop. An issued token can end early, so after a 401 it is sent once more with a new one. */
async function exchange(
  hop: Hop,
  connect: (hop: Hop) => Connection,
  options: FirewallOptions,
  refused?: Token,
): Promise<{ connection: Connection; answer: Response }> {
  const { hop: sent, token } = hop.signer ? await signed(hop, options.redactor, refused) : { hop };
  // The host may have been closed, or a grant revoked, during the wait for a token.
  if (token) admit(hop, options);
  const connection = connect(sent);
  const answer = await connection.send(options.routeTo?.(hop.url.host));
  if (answer.status !== 401 || !token || refused) return { connection, answer };
  await discardBody(answer);
  return exchange(hop, connect, options, token);
}

function admit(
  { url, method, isSigned }: Pick<Hop, "url" | "method" | "isSigned">,
  { allowedHosts, allowLine, checkHost, routeTo }: FirewallOptions,
): void {
  const { host } = url;
  if (!isPublicHost(host) && !routeTo?.(host)) {
    throw new Problem("UZ-FW-002", `${host} is a private name that is not open to this workspace.`, {
      hint: "The deployment's owner can open it: see docs/private-hosts.md.",
    });
  }
  if (!isSigned && !allowedHosts.some((pattern) => hostMatches(pattern, host))) {
    const allowed = allowedHosts.join(", ") || "no host";
    throw new Problem("UZ-FW-001", `${host} is not allowed. This agent may reach ${allowed}.`, {
      hint:
        allowLine === undefined
          ? `Add \`network: { allow: [${host}] }\` to TRIGGER.md and install again.`
          : `Add ${host} to \`network.allow\` (TRIGGER.md line ${allowLine}) and install again.`,
    });
  }
  checkHost?.(host, method, url);
}

/** A refusal would tell the caller that nothing happened, but the service has seen the write. */
function outcomeUnknown({ method, url }: Hop, cause: string, hint = ""): Problem {
  return new Problem("UZ-TOOL-003", `${url.host} received the ${method} and redirected it. ${cause}`, {
    hint: `Check whether it took effect before you repeat it. ${hint}`.trim(),
  });
}
