import type { Miniflare } from "miniflare";
import { CliError } from "../frame/errors.ts";
import type { Migration } from "./manifest.ts";

type Database = Awaited<ReturnType<Miniflare["getD1Database"]>>;

// The table that `wrangler d1 migrations` keeps, so that either can go on from the other.
const LEDGER = `CREATE TABLE IF NOT EXISTS d1_migrations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT UNIQUE,
  applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL
)`;

/** Applies the migrations that the database lacks, each together with its record or not at all. */
export async function migrate(database: Database, migrations: Migration[]): Promise<void> {
  await database.prepare(LEDGER).run();
  const applied = (await database.prepare("SELECT name FROM d1_migrations").raw<[string]>()).flat();
  const foreign = applied.find((name) => !migrations.some((known) => known.name === name));
  if (foreign) {
    throw new CliError(
      "STATE_TOO_NEW",
      `The state folder was made by another release: this one lacks its migration ${foreign}.`,
      {
        hint: "Run that release, or start afresh in another folder with --state.",
      },
    );
  }

  for (const { name, statements } of migrations) {
    if (applied.includes(name)) continue;
    await database.batch([
      ...statements.map((sql) => database.prepare(sql)),
      database.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name),
    ]);
  }
}
