// Wraps the built Worker and counts what Cloudflare would bill. Only the benchmark loads it.
import { env } from "cloudflare:workers";
import type { Env } from "../../../src/platform/env.ts";
import { METER_PATH } from "../usage.ts";
import { noteActivity, passTime } from "./clock.ts";
import type { Ringable } from "./objects.ts";
import { count, countRows, takeUsage, wrap } from "./tally.ts";

export { meterObject } from "./objects.ts";

const HOUR_MS = 3_600_000;

function countResults(statements: string[], results: D1Result[]): void {
  noteActivity();
  for (const [index, { meta }] of results.entries()) {
    countRows("D1", String(statements[index]), meta.rows_written, meta.rows_read);
  }
}

/** Every D1 call passes through one of these two methods of the runtime's. The public `raw` and `first` drop the counts. */
function meterDatabase(database: D1Database): void {
  const session = Object.getPrototypeOf(database.withSession());
  wrap(session, "_send", async (send, path: string, query: string | string[], ...rest: unknown[]) => {
    const answer: D1Result | D1Result[] = await send(path, query, ...rest);
    countResults([query].flat(), [answer].flat());
    return answer;
  });
  wrap(
    session,
    "_queryOrThrow",
    async (query, request: { queries: { sql: string }[] }, ...rest: unknown[]) => {
      const results: D1Result[] = await query(request, ...rest);
      countResults(
        request.queries.map(({ sql }) => sql),
        results,
      );
      return results;
    },
  );
}

function meterBindings({ DB, VAULT, RUNS }: Env): void {
  meterDatabase(DB);
  const counted = (binding: object, methods: string[], note: (method: string) => void) => {
    for (const method of methods) {
      wrap(Object.getPrototypeOf(binding), method, (original, ...args) => {
        note(method);
        return original(...args);
      });
    }
  };
  counted(VAULT, ["get", "getWithMetadata"], (method) => count("KV reads", method));
  counted(VAULT, ["put", "delete", "list"], (method) => count("KV writes", method));
  counted(RUNS, ["send", "sendBatch"], noteActivity);
}

function ring(binding: string, id: string): Promise<void> {
  const namespace: DurableObjectNamespace<Ringable> = Reflect.get(env, binding);
  return namespace.get(namespace.idFromString(id)).ring();
}

export function meterWorker(built: Required<ExportedHandler<Env>>): ExportedHandler<Env> {
  meterBindings(env as Env);
  return {
    async fetch(request, env, ctx) {
      const { pathname } = new URL(request.url);
      if (!pathname.startsWith(METER_PATH)) {
        count("Worker requests", "fetch");
        return built.fetch(request, env, ctx);
      }
      const ms = Number(pathname.slice(METER_PATH.length));
      await passTime(ms, ring);
      if (ms > HOUR_MS)
        await built.scheduled({ scheduledTime: Date.now(), cron: "", noRetry() {} }, env, ctx);
      return Response.json(takeUsage());
    },
    queue(batch, env, ctx) {
      count("Worker requests", "queue");
      for (const { attempts } of batch.messages) {
        if (attempts === 1) count("Queue operations", "write, read and delete", 3);
        else count("Queue operations", "retry");
      }
      return built.queue(batch, env, ctx);
    },
  };
}
