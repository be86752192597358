import { rows } from "../platform/sql.ts";
import { type Cost, FREE, plus } from "./cost.ts";

/** An agent's claim on its tenant: a place among the running agents, and money set aside. */
export interface Lease {
  zombieId: string;
  workspaceId: string;
  /** The place is free again after this. The money never expires: only the agent knows what it spent. */
  runsUntil: number;
  /** Orders the agent's reports, so that a late one cannot undo a newer. */
  revision: number;
  /** Spent by runs that have not finished. */
  spent: Cost;
  /** Granted, and perhaps spent since. */
  granted: Cost;
}

const SAVE_PLACES_AFTER_MS = 100;

/** Every lease, held in memory and in storage. Only running and parked agents have one. */
export class Leases {
  readonly #sql: SqlStorage;
  readonly #all: Map<string, Lease>;
  readonly #unsaved = new Map<string, Lease>();

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    const stored = rows<{ detail: string }>(sql, "SELECT detail FROM leases").map(
      ({ detail }): Lease => JSON.parse(detail),
    );
    this.#all = new Map(stored.map((lease) => [lease.zombieId, lease]));
  }

  of({ zombieId, workspaceId }: Pick<Lease, "zombieId" | "workspaceId">): Lease {
    return (
      this.#all.get(zombieId) ?? {
        zombieId,
        workspaceId,
        runsUntil: 0,
        revision: 0,
        spent: FREE,
        granted: FREE,
      }
    );
  }

  /** No money hangs on a place, so a run need not wait for its commit, and a burst's places share one. */
  putPlace(lease: Lease): void {
    if (this.#unsaved.size === 0) {
      setTimeout(() => {
        for (const unsaved of this.#unsaved.values()) this.put(unsaved);
      }, SAVE_PLACES_AFTER_MS);
    }
    this.#all.set(lease.zombieId, lease);
    this.#unsaved.set(lease.zombieId, lease);
  }

  put(lease: Lease): void {
    this.#unsaved.delete(lease.zombieId);
    if (lease.runsUntil > 0 || plus(lease.spent, lease.granted).total > 0) {
      this.#all.set(lease.zombieId, lease);
      this.#sql.exec(
        "REPLACE INTO leases (zombie_id, detail) VALUES (?, ?)",
        lease.zombieId,
        JSON.stringify(lease),
      );
    } else if (this.#all.delete(lease.zombieId)) {
      this.#sql.exec("DELETE FROM leases WHERE zombie_id = ?", lease.zombieId);
    }
  }

  /** Also lets go of places that have run out: an agent that is deleted never returns its own. */
  running(now: number): number {
    let count = 0;
    for (const lease of this.#all.values()) {
      if (lease.runsUntil > now) count += 1;
      else if (lease.runsUntil > 0) this.put({ ...lease, runsUntil: 0 });
    }
    return count;
  }

  /** What other agents hold: of the wallet, all of them; of a workspace's caps, those in that workspace. */
  heldByOthers(own: Lease, part: "spent" | "granted"): Cost {
    const held = { ...FREE };
    for (const lease of this.#all.values()) {
      if (lease.zombieId === own.zombieId) continue;
      held.wallet += lease[part].wallet;
      if (lease.workspaceId === own.workspaceId) held.total += lease[part].total;
    }
    return held;
  }
}
