import { setTimeout as sleep } from "node:timers/promises";
import { isProblem, Problem } from "../../../errors/problem.ts";
import { type RedactedAnswer, readText } from "../../../firewall/answer.ts";
import { bearerAuth } from "../../../firewall/auth.ts";
import type { Firewall, OutboundRequest } from "../../../firewall/types.ts";
import { clip } from "../../../text/clip.ts";
import { parseJson, stringifyJson } from "../../../text/json.ts";
import { apiRoot } from "./base-url.ts";
import { chooseCredential } from "./credential.ts";

const MAX_TRIES = 3;
const MAX_WAIT_SECONDS = 10;
const MAX_BYTES_IN_MEMORY = 8 * 2 ** 20;

/** What sets one service's API apart from the others. */
export interface Service {
  name: string;
  title: string;
  hosts: readonly string[];
  /** The path under which the API lives on a host. */
  prefix(host: string): string;
  /** Of the path of one of the service's pages, the part under which the service is installed. */
  installedUnder?(path: string): string;
  headers?: Record<string, string>;
  /** For a service that serves a caller with a bad token as if nobody had signed in. */
  isSignedOut?(response: RedactedAnswer): boolean;
  /** How to sign in, when not with a bearer token. */
  auth?(credential: Firewall["credentials"][number]): OutboundRequest["auth"];
  /** For a service with rate limits other than 429: the seconds to wait, when this answer is one. */
  rateLimit?(response: RedactedAnswer, body: string): number | undefined;
  /** The next step after an HTTP status, where the usual one would mislead. */
  hints?: Record<number, string>;
}

export interface Caller {
  firewall: Firewall;
  signal?: AbortSignal;
  /** The longest rate limit to wait out. A caller that schedules its own tries sets 0. */
  maxWaitSeconds?: number;
}

export interface Call extends Pick<OutboundRequest, "keepFoundSecrets" | "keepBom"> {
  method?: "POST" | "PATCH" | "DELETE";
  /** Make it with the `path` tag. */
  path: string;
  /** A list repeats its name. */
  query?: Record<string, string | string[] | number | boolean | undefined>;
  json?: unknown;
  headers?: Record<string, string>;
  /** A POST that only reads, or that makes nothing which anyone would see. */
  harmless?: boolean;
  /** The answer will be stored as it arrives, so it may be larger than memory allows. */
  streamed?: boolean;
}

const HINTS: Record<number, string> = {
  401: "The token is wrong or has expired. Store a new one with `zombiectl credential add <name> --force`.",
  403: "Give the credential's token the permission that this call needs.",
  404: "Check the names and ids in the call, and that the token may see them.",
};

/** The service answered 404. */
export class NotFound extends Problem {}

/** A failure on the service's side. A write may have taken effect before it. */
export function serviceFault(call: Call, message: string): Problem {
  return call.method && !call.harmless
    ? new Problem("UZ-TOOL-003", message, { hint: "It may have taken effect: check before you repeat it." })
    : new Problem("UZ-TOOL-002", message, { hint: "Try again later, or ask for less." });
}

function requestOf(service: Service, firewall: Firewall, call: Call): OutboundRequest {
  const { credential, host } = chooseCredential(service, firewall.credentials);
  const url = new URL(apiRoot(service, credential, host) + call.path);
  for (const [name, value] of Object.entries(call.query ?? {})) {
    for (const each of [value ?? []].flat()) url.searchParams.append(name, String(each));
  }
  const body = call.json === undefined ? undefined : stringifyJson(call.json);
  return {
    method: call.method ?? "GET",
    url: url.href,
    headers: {
      accept: "application/json",
      ...(body && { "content-type": "application/json; charset=utf-8" }),
      ...service.headers,
      ...call.headers,
    },
    body,
    keepFoundSecrets: call.keepFoundSecrets,
    keepBom: call.keepBom,
    maxBytes: call.streamed ? undefined : MAX_BYTES_IN_MEMORY,
    auth: service.auth?.(credential) ?? bearerAuth(credential.name),
  };
}

function secondsToWait(service: Service, response: RedactedAnswer, body: string): number | undefined {
  const usual = service.rateLimit?.(response, body) ?? (response.status === 429 ? 60 : undefined);
  const asked = response.headers.get("retry-after") ?? "";
  return usual !== undefined && /^\d+$/.test(asked) ? Number(asked) : usual;
}

/** Resolves with a successful response whose body is unread. Waits out a short rate limit. */
export async function send(service: Service, caller: Caller, call: Call): Promise<RedactedAnswer> {
  const { firewall, signal, maxWaitSeconds = MAX_WAIT_SECONDS } = caller;
  const request = requestOf(service, firewall, call);
  for (let tries = 1; ; tries++) {
    const response = await firewall.send(request);
    if (service.isSignedOut?.(response)) {
      await response.discard();
      const hint = service.hints?.[401] ?? HINTS[401];
      throw new Problem("UZ-TOOL-002", `${service.title} did not accept the credential.`, { hint });
    }
    if (response.ok) return response;

    const { status } = response;
    const body = await readText(response).catch(() => "");
    const message = `${service.title} answered ${status}: ${clip(body.replace(/\s+/g, " ").trim(), 600) || "no reason given"}`;
    if (status >= 500) throw serviceFault(call, message);

    const wait = secondsToWait(service, response, body);
    if (wait === undefined) {
      const Refusal = status === 404 ? NotFound : Problem;
      throw new Refusal("UZ-TOOL-002", message, { hint: service.hints?.[status] ?? HINTS[status] });
    }
    if (wait > maxWaitSeconds || tries === MAX_TRIES) {
      throw new Problem("UZ-TOOL-002", `${service.title}'s rate limit is reached, so it refused the call.`, {
        hint: `Try again in ${wait} s, or go on without it.`,
        retryAfterSeconds: wait,
      });
    }
    await sleep(wait * 1000, undefined, { signal });
  }
}

export async function sendForText(service: Service, caller: Caller, call: Call): Promise<string> {
  const response = await send(service, caller, call);
  try {
    return await readText(response);
  } catch (error) {
    throw serviceFault(call, isProblem(error) ? error.message : `${service.title}'s answer broke off.`);
  }
}

export async function sendForJson<Body>(service: Service, caller: Caller, call: Call): Promise<Body> {
  const text = await sendForText(service, caller, call);
  try {
    return parseJson(text);
  } catch {
    throw serviceFault(call, `${service.title}'s answer is not JSON: ${clip(text, 200)}`);
  }
}
