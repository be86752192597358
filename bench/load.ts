import pMap from "p-map";
import { Agent } from "undici";
import { failedRunPayload, githubHeaders } from "../cli/demo/delivery.ts";

export const WEBHOOK_SECRET = "the-benchmark's-webhook-secret";
export const CONNECTIONS = 32;
export const BODY = Buffer.from(JSON.stringify(failedRunPayload()));

// Signed once: only the delivery id changes, and GitHub does not sign that.
const HEADERS = githubHeaders(BODY, WEBHOOK_SECRET);
const agent = new Agent({ connections: CONNECTIONS, headersTimeout: 30_000, bodyTimeout: 30_000 });

/** Sends one new delivery, and resolves with the milliseconds until it was accepted. */
export async function deliver(url: string, signal: AbortSignal): Promise<number> {
  signal.throwIfAborted();
  const headers = { ...HEADERS, "x-github-delivery": crypto.randomUUID() };
  const { origin, pathname: path } = new URL(url);
  const sent = performance.now();
  const { statusCode, body } = await agent.request({ origin, path, method: "POST", headers, body: BODY });
  const answer = await body.text();
  if (statusCode !== 202) throw new Error(`${url} answered a delivery with ${statusCode}: ${answer}`);
  return performance.now() - sent;
}

/** Sends `count` deliveries to the agents in turn, keeping every connection busy. */
export function deliverMany(urls: string[], count: number, signal: AbortSignal): Promise<number[]> {
  const turns = Array.from({ length: Math.ceil(count / urls.length) }, () => urls);
  return pMap(turns.flat().slice(0, count), (url) => deliver(url, signal), { concurrency: CONNECTIONS });
}
