import pRetry from "p-retry";
import { version } from "../../package.json";
import type { RequestFor, ResponseFor, Route } from "../../src/api/client-types.ts";
import { CliError, usageError } from "../frame/errors.ts";
import { send } from "./transport.ts";

const TRANSIENT_STATUSES = [408, 425, 429, 502, 503, 504];
const LONGEST_RETRY_WAIT_MS = 10_000;

interface Parts {
  params?: Record<string, string>;
  query?: Record<string, string | number | undefined>;
  body?: unknown;
}

/**
 * The platform's API, typed from its contracts.
 *
 * @example await new ApiClient(url, async () => token).call("GET /v1/tenants/me/billing", {});
 */
export class ApiClient {
  readonly url: string;
  readonly #token: (() => Promise<string>) | undefined;

  constructor(url: string, token?: () => Promise<string>) {
    this.url = url;
    this.#token = token;
  }

  /** The same platform, for the routes that take no token. */
  get anonymous(): ApiClient {
    return new ApiClient(this.url);
  }

  async call<R extends Route>(route: R, request: RequestFor<R>): Promise<ResponseFor<R>> {
    const [method] = route.split(" ");
    const url = this.urlOf(route, request);
    const body = JSON.stringify((request as Parts).body);
    const headers = {
      ...(await this.headers()),
      ...(body && { "content-type": "application/json" }),
      // Every try carries the same key, so the server acts once even when an answer is lost.
      ...(method !== "GET" && { "idempotency-key": crypto.randomUUID() }),
    };
    const answer = pRetry(() => send(url, { method, headers }, body), {
      retries: process.env.ZOMBIE_NO_RETRY === "1" ? 0 : 2,
      minTimeout: 200,
      randomize: true,
      shouldRetry: async ({ error }) => {
        const wait = isTransient(error) ? (error.details.retryAfterMs ?? 0) : Number.POSITIVE_INFINITY;
        if (wait > LONGEST_RETRY_WAIT_MS) return false;
        await new Promise((resolve) => setTimeout(resolve, wait));
        return true;
      },
    });
    if (!process.stderr.isTTY) return (await answer) as ResponseFor<R>;
    const { withSpinner } = await import("../output/spinner.ts");
    return (await withSpinner(`Waiting for ${url.host}`, answer)) as ResponseFor<R>;
  }

  urlOf<R extends Route>(route: R, request: RequestFor<R>): URL {
    const { params = {}, query = {} } = request as Parts;
    const path = route.slice(route.indexOf("/")).replace(/\{(\w+)\}/g, (_, name) => segment(params[name]));
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    return url;
  }

  async headers(): Promise<Record<string, string>> {
    const token = await this.#token?.();
    if (token !== undefined && !/^[!-~]+$/.test(token)) {
      throw usageError("The token is empty, or has spaces or odd characters in it.", "Copy it again, whole.");
    }
    return { "user-agent": `zombiectl/${version}`, ...(token && { authorization: `Bearer ${token}` }) };
  }
}

export function isTransient(error: unknown): error is CliError {
  if (!(error instanceof CliError)) return false;
  return error.code === "UNREACHABLE" || TRANSIENT_STATUSES.includes(error.details.status ?? 0);
}

/** URLs fold these three away, so that `credential delete ..` would address the workspace itself. */
function segment(value = ""): string {
  if (["", ".", ".."].includes(value)) {
    throw usageError(
      `"${value}" is not a name or an id.`,
      "If it came from a variable, check that it is set.",
    );
  }
  return encodeURIComponent(value);
}
