import type { SQL } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { Problem } from "../errors/problem.ts";
import type { Database } from "../platform/database.ts";

const MOST = 1000;

/** Keeps one tenant from filling the database that all share, and keeps unpaged lists short. */
export async function refusePastLimit(
  db: Database,
  table: SQLiteTable,
  owned: SQL | undefined,
  what: string,
): Promise<void> {
  if ((await db.$count(table, owned)) < MOST) return;
  throw new Problem("UZ-ACCOUNT-005", `There are already ${MOST} ${what}, which is the limit.`, {
    hint: "Delete some that are no longer needed.",
  });
}
