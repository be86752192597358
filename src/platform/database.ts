import { type DrizzleD1Database, drizzle } from "drizzle-orm/d1";

export type Database = DrizzleD1Database;

export function database(env: { DB: D1Database }): Database {
  return drizzle(env.DB);
}
