import { eq, sql } from "drizzle-orm";
import pLimit from "p-limit";
import { zombies } from "../fleet/tables.ts";
import { saveApproval } from "../history/approvals.ts";
import { saveEvents } from "../history/events.ts";
import { exportTraces } from "../operations/traces.ts";
import { database } from "../platform/database.ts";
import { type InboxEvent, Stage } from "./event.ts";
import { EXCERPT } from "./event-row.ts";
import { usesOf } from "./settings.ts";
import { outlineOf } from "./summary.ts";
import type { Zombie } from "./zombie.ts";

const BATCH = 98;

/** Copies an agent's history and state to D1, in batches. Every copy is safe to repeat. */
export class Outbox {
  readonly #zombie: Zombie;
  readonly #inTurn = pLimit(1);
  /** Open events whose row has changed since it was copied. */
  readonly #changed = new Set<number>();
  #openCopiedThrough = 0;
  #copiedSummary = "";

  constructor(zombie: Zombie) {
    this.#zombie = zombie;
  }

  get hasWork(): boolean {
    const { inbox, approvals, tallies } = this.#zombie;
    return (
      inbox.has(Stage.finished) ||
      tallies.hasUnsaved ||
      approvals.uncopied(1).length > 0 ||
      this.#summary().key !== this.#copiedSummary
    );
  }

  noteChange({ seq }: InboxEvent): void {
    this.#changed.add(seq);
  }

  /** Events that are only waiting are copied for a reader alone: most have finished before anyone looks. */
  flush({ forReader = false } = {}): Promise<void> {
    return this.#inTurn(async () => {
      this.#zombie.tallies.save();
      while (await this.#copyBatch(forReader));
    });
  }

  /** Resolves with whether more may be left. */
  async #copyBatch(forReader: boolean): Promise<boolean> {
    const { env, inbox, approvals, profile } = this.#zombie;
    const finished = inbox.select("stage = ? LIMIT ?", Stage.finished, BATCH);
    const unseen = forReader
      ? inbox.select(
          "seq > ? AND +stage < ? ORDER BY seq LIMIT ?",
          this.#firstUnseen(),
          Stage.finished,
          BATCH,
        )
      : [];
    const changedSeqs = [...this.#changed];
    const changed = inbox.select(
      "seq IN (SELECT value FROM json_each(?)) AND +stage < ?",
      JSON.stringify(changedSeqs),
      Stage.finished,
    );
    const decided = approvals.uncopied(BATCH);
    const { key, uses, ...summary } = this.#summary();
    const events = [...finished, ...unseen, ...changed].map((event) => this.#zombie.rowOf(event, EXCERPT));
    if (events.length + decided.length === 0 && key === this.#copiedSummary) return false;

    const db = database(env);
    this.#changed.clear();
    await db
      .batch([
        db
          .update(zombies)
          // A credential may have changed before the directory knew that this agent uses it.
          .set({ ...summary, uses, untold: sql`untold + (uses != ${JSON.stringify(uses)})` })
          .where(eq(zombies.id, profile.id)),
        ...saveEvents(db, events),
        ...decided.map((approval) => saveApproval(db, approval)),
      ])
      .catch((error) => {
        for (const seq of changedSeqs) this.#changed.add(seq);
        throw error;
      });
    inbox.archive(finished);
    this.#zombie.inBackground("traces_not_exported", () => exportTraces(env, profile.config.name, events));
    for (const approval of decided) approvals.markCopied(approval);
    this.#openCopiedThrough = unseen.at(-1)?.seq ?? this.#openCopiedThrough;
    this.#copiedSummary = key;
    return Math.max(finished.length, unseen.length, decided.length) === BATCH;
  }

  /** Skips the archive, which may be long, to where the open events begin. */
  #firstUnseen(): number {
    return Math.max(this.#openCopiedThrough, this.#zombie.inbox.firstOpenSeq() - 1);
  }

  #summary() {
    const { profile, books, inbox, grants } = this.#zombie;
    const { unsettled: _, ...done } = books.value;
    const summary = {
      status: profile.status,
      updatedAt: profile.updatedAt,
      outline: outlineOf(profile.config, profile.version, profile.settings.notify),
      activity: { ...done, backlog: inbox.waiting.count, requests: grants.requests },
      uses: usesOf(profile.config, grants.further, profile.settings.notify),
    };
    return { ...summary, key: JSON.stringify(summary) };
  }
}
