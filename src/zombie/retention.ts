import { rows } from "../platform/sql.ts";
import { DEDUPE_MS } from "./store/inbox.ts";
import type { Zombie } from "./zombie.ts";

const DAY_MS = 24 * 3_600_000;
const KEPT_MS = 30 * DAY_MS;
/** For whole payloads and tool results, beside the backlog. D1 keeps its excerpts regardless. */
const KEPT_BYTES = 256 * 1024 * 1024;
/** Only what D1 has taken can be let go of. While it takes nothing, this is where growth ends. */
const MOST_BYTES = 2 * 1024 * 1024 * 1024;
const AT_ONCE = 500;

interface Archived {
  seq: number;
  created_at: number;
  dedupe_key: string | null;
}

/** An archived event whose deliveries still wait in a coalesced run is not yet history. */
const IS_HISTORY =
  "stage IS NULL AND NOT EXISTS (SELECT 1 FROM events AS run WHERE run.seq = events.parent AND run.stage IS NOT NULL)";

function forget(zombie: Zombie, { seq, created_at, dedupe_key }: Archived): void {
  const { sql, results } = zombie;
  results.erase(seq);
  sql.exec("DELETE FROM steps WHERE event_seq = ?", seq);
  sql.exec("DELETE FROM approvals WHERE event_seq = ? AND copied", seq);
  if (dedupe_key === null || created_at <= Date.now() - DEDUPE_MS)
    sql.exec("DELETE FROM events WHERE seq = ?", seq);
  else
    sql.exec(
      "UPDATE events SET envelope = '{}', outcome = NULL, request = '', body = NULL, size = 0 WHERE seq = ?",
      seq,
    );
}

function oldest({ sql }: Zombie, after: number, limit: number): Archived[] {
  return rows(
    sql,
    `SELECT seq, created_at, dedupe_key FROM events WHERE seq > ? AND ${IS_HISTORY} ORDER BY seq LIMIT ?`,
    after,
    limit,
  );
}

/** Lets go of what is too old, then of the oldest while the agent holds too much. True when more is left to do. */
export function prune(zombie: Zombie): boolean {
  const { kv, sql, inbox } = zombie;
  const [first] = oldest(zombie, 0, 1);
  const isExpired = ({ created_at }: Archived): boolean => created_at <= Date.now() - KEPT_MS;
  const expired = first && isExpired(first) ? oldest(zombie, 0, AT_ONCE).filter(isExpired) : [];
  for (const event of expired) forget(zombie, event);

  const isTooBig = (): boolean => sql.databaseSize - inbox.waiting.size > KEPT_BYTES;
  const surplus = isTooBig() ? oldest(zombie, kv.get<number>("pruned") ?? 0, AT_ONCE) : [];
  let last: Archived | undefined;
  for (const event of surplus) {
    if (!isTooBig()) break;
    forget(zombie, event);
    last = event;
  }
  if (last) kv.put("pruned", last.seq);
  inbox.isOverfull = sql.databaseSize > MOST_BYTES;
  return expired.length === AT_ONCE || (surplus.length === AT_ONCE && isTooBig());
}

/** A day late at most, so that a quiet agent wakes once a day for this and no more. */
export function nextPruneAt(zombie: Zombie): number | undefined {
  const [first] = oldest(zombie, 0, 1);
  return first && Math.ceil((first.created_at + KEPT_MS) / DAY_MS) * DAY_MS;
}
