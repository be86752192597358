import { Problem } from "../errors/problem.ts";
import { byteReader } from "../platform/read-bytes.ts";
import { decoderFor } from "../text/charset.ts";
import { clip } from "../text/clip.ts";
import { discardBody, type RedactedAnswer } from "./answer.ts";
import type { Hop } from "./request.ts";
import type { Route, TextFilter } from "./types.ts";

interface Limits {
  signal: AbortSignal;
  timeoutMs: number;
  maxBytes: number;
}

/** A cookie is a secret that the redactor has never seen; the others describe bytes that it changes. */
const DROPPED_HEADERS = ["set-cookie", "content-length", "content-encoding", "transfer-encoding"];
/** The MCP client must send this back unchanged, and some servers make it a JWT. No tool shows it. */
const SESSION_HEADER = "mcp-session-id";
/** On Cloudflare, `fetch` reports a certificate that it does not trust as an answer with this status. */
const INVALID_CERTIFICATE = 526;
const CERTIFICATE_FAILURE = /(?<![\w./-])certificate(?![\w./-]\w)|tls_certificate_error/i;

/** The handshake failed, so the service has seen nothing of the request. */
function certificateRefused(host: string, reason: string): Problem {
  return new Problem("UZ-TOOL-002", `The TLS certificate of ${host} was not accepted: ${reason}`, {
    hint: "Trying again will not help. Renew a certificate that has expired or names another host. A service with its own CA must be a private host: see docs/private-hosts.md.",
  });
}

/** One hop's traffic: bounded in time and size, and redacted before anything else reads it. */
export class Connection {
  readonly #hop: Hop;
  readonly #redactor: TextFilter;
  readonly #stored: TextFilter;
  readonly #limits: Limits;
  readonly #silence = new AbortController();

  constructor(hop: Hop, { redactor, stored }: Record<"redactor" | "stored", TextFilter>, limits: Limits) {
    this.#hop = hop;
    this.#redactor = redactor;
    this.#stored = stored;
    this.#limits = limits;
  }

  /** Resolves with the answer as it came, which only the firewall may see. */
  async send(route: Route = globalThis): Promise<Response> {
    const { url, method, headers, body } = this.#hop;
    const signal = AbortSignal.any([this.#limits.signal, this.#silence.signal]);
    // Cloudflare's cache is shared by all tenants, and does not know which headers are keys.
    const init = { method, headers, body, signal, redirect: "manual", cache: "no-store" } as const;
    const answer = await this.#waitFor(() => route.fetch(url.href, init));
    if (answer.status !== INVALID_CERTIFICATE) return answer;
    await discardBody(answer);
    throw certificateRefused(url.host, `Cloudflare answered ${INVALID_CERTIFICATE}.`);
  }

  redacted(
    answer: Response,
    { redirected, keepBom }: { redirected: boolean; keepBom?: boolean },
  ): RedactedAnswer {
    const headers = new Map<string, string>();
    answer.headers.forEach((value, name) => {
      if (!DROPPED_HEADERS.includes(name))
        headers.set(name, (name === SESSION_HEADER ? this.#stored : this.#redactor).text(value));
    });
    const { origin, pathname } = this.#hop.url;
    return {
      status: answer.status,
      ok: answer.ok,
      headers,
      url: this.#redactor.text(origin + pathname),
      redirected,
      body: this.#redactedBody(answer, keepBom),
      discard: () => discardBody(answer),
    };
  }

  async *#redactedBody({ body, headers }: Response, keepBom = false): AsyncGenerator<string> {
    if (!body) return;
    const reader = byteReader(body);
    const decoder = decoderFor(headers.get("content-type"), keepBom);
    const pieces = this.#redactor.pieces();
    let size = 0;
    let bytes = await this.#waitFor(reader.read);
    try {
      for (; bytes; bytes = await this.#waitFor(reader.read)) {
        size += bytes.length;
        if (size > this.#limits.maxBytes) throw this.#tooLarge();
        const text = pieces.push(decoder.decode(bytes, { stream: true }));
        if (text) yield text;
      }
    } finally {
      // `bytes` is still set only if the loop was left before the end of the body.
      if (bytes) await reader.cancel().catch(() => {});
    }
    const rest = pieces.push(decoder.decode()) + pieces.end();
    if (rest) yield rest;
  }

  #tooLarge(): Problem {
    const limit = this.#limits.maxBytes / 2 ** 20;
    return new Problem("UZ-TOOL-007", `The answer from ${this.#hop.url.host} is larger than ${limit} MiB.`);
  }

  /** The timer runs only while something waits, so an unread body keeps no Durable Object awake. */
  async #waitFor<Value>(step: () => Promise<Value>): Promise<Value> {
    const timer = setTimeout(() => this.#silence.abort(), this.#limits.timeoutMs);
    try {
      return await step();
    } catch (error) {
      const reason = this.#reasonFor(error);
      if (CERTIFICATE_FAILURE.test(reason)) throw certificateRefused(this.#hop.url.host, reason);
      // The error is not kept as a cause: it may quote the URL or a header.
      throw new Problem("UZ-TOOL-003", `No full answer from ${this.#hop.url.host}: ${reason}`);
    } finally {
      clearTimeout(timer);
    }
  }

  #reasonFor(error: unknown): string {
    if (this.#limits.signal.aborted) return "the call was cancelled.";
    if (this.#silence.signal.aborted) return `it was silent for ${this.#limits.timeoutMs / 1000} s.`;
    return clip(this.#redactor.text(error instanceof Error ? error.message : String(error)), 300);
  }
}
