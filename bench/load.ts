import { Agent, request } from "node:http";
import pMap from "p-map";
import { failedRunPayload, githubHeaders } from "../cli/demo/delivery.ts";

export const WEBHOOK_SECRET = "the-benchmark's-webhook-secret";
export const CONNECTIONS = 32;
export const BODY = Buffer.from(JSON.stringify(failedRunPayload()));

// Signed once: only the delivery id changes, and GitHub does not sign that.
const HEADERS = githubHeaders(BODY, WEBHOOK_SECRET);
const agent = new Agent({ keepAlive: true, maxSockets: CONNECTIONS });

/** Sends one new delivery, and resolves with the milliseconds until it was accepted. */
export function deliver(url: string, signal: AbortSignal): Promise<number> {
  signal.throwIfAborted();
  const headers = { ...HEADERS, "x-github-delivery": crypto.randomUUID() };
  const sent = performance.now();
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", agent, headers, timeout: 30_000 }, (response) => {
      response.resume().on("end", () => {
        if (response.statusCode === 202) resolve(performance.now() - sent);
        else reject(new Error(`${url} answered a delivery with ${response.statusCode}.`));
      });
    })
      .on("timeout", () => reject(new Error(`${url} did not answer a delivery.`)))
      .on("error", reject)
      .end(BODY);
  });
}

/** Sends `count` deliveries to the agents in turn, keeping every connection busy. */
export function deliverMany(urls: string[], count: number, signal: AbortSignal): Promise<number[]> {
  const turns = Array.from({ length: Math.ceil(count / urls.length) }, () => urls);
  return pMap(turns.flat().slice(0, count), (url) => deliver(url, signal), { concurrency: CONNECTIONS });
}
