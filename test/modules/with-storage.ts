import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { guardStorage } from "../support/production-limits.ts";

/** Runs `body` inside a new Durable Object whose SQLite holds `tables`. */
export function withStorage(tables, body) {
  return runInDurableObject(env.STORAGE.get(env.STORAGE.newUniqueId()), (_, { storage }) => {
    guardStorage(storage);
    storage.sql.exec(tables);
    return body(storage);
  });
}
