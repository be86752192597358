import { strictEqual } from "node:assert";
import type { Agent, Platform } from "../platform.ts";
import { trialOf } from "../race/trial.ts";
import type { Services } from "../services.ts";

export const EVENTS_EACH = 100;
const COPIES_AT_ONCE = 100;

export interface Shape {
  agents: number;
  /** The first agent has all the events. */
  isOneAgents?: boolean;
}

/** Installs one agent and really runs its events. The other agents are copies of its rows in D1. */
export async function seedHistory(
  platform: Platform,
  services: Services,
  { agents, isOneAgents }: Shape,
): Promise<Agent> {
  const agent = await platform.install("original");
  const trial = trialOf(platform, agent, services);
  await trial.send(EVENTS_EACH);
  await trial.confirm();

  const database = await platform.workerd.miniflare.getD1Database("DB");
  const id = agent.params.zombie_id;
  const copyId = "printf('%s%012d', substr(?1, 1, 24), n)";

  async function copy(table: string, owner: string, changes: Record<string, string>): Promise<void> {
    const columns = await database.prepare(`SELECT name FROM pragma_table_info('${table}')`).raw<[string]>();
    const values = columns.map(([name]) => changes[name] ?? (name === owner ? copyId : `"${name}"`));
    const last = await database.prepare(`SELECT max(rowid) AS last FROM ${table}`).first("last");
    const insert = database.prepare(
      `WITH RECURSIVE copies (n) AS (SELECT ?2 UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < ?3)
       INSERT INTO ${table} SELECT ${values} FROM ${table}, copies WHERE ${owner} = ?1 AND ${table}.rowid <= ${last}`,
    );
    for (let from = 1; from < agents; from += COPIES_AT_ONCE) {
      await insert.bind(id, from, Math.min(agents, from + COPIES_AT_ONCE)).run();
    }
  }

  await copy("zombies", "id", { name: "printf('copy-%d', n)" });
  await copy("events", "zombie_id", {
    event_id: "printf('%s%d', event_id, n)",
    ...(isOneAgents && { zombie_id: "?1" }),
  });
  strictEqual(await database.prepare("SELECT count(*) AS n FROM events").first("n"), agents * EVENTS_EACH);
  return agent;
}
