import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, vi } from "vitest";
import { answerFromOutside, requestsOutside } from "./outside.ts";

await applyD1Migrations(env.DB, env.MIGRATIONS);

// The Worker and its Durable Objects share this isolate, so nothing that they fetch can leave it.
globalThis.fetch = answerFromOutside;

afterEach(() => {
  vi.useRealTimers();
  requestsOutside.length = 0;
});
