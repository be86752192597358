import type { Charge } from "../../billing/cost.ts";
import { addSpend, type Ledger } from "../../billing/ledger.ts";
import type { Nanos } from "../../billing/money.ts";
import { type Activity, addToToday, NO_ACTIVITY } from "../../directory/summary.ts";
import type { Failure } from "../../errors/problem.ts";
import type { InboxEvent } from "../events/event.ts";
import { StoredValue } from "../stored-value.ts";

type Totals = Omit<Activity, "backlog" | "requests" | "decisions" | "troubles" | "waiting" | "lastFailedAt">;

/** What the agent has done and spent, and the charges that its wallet has not yet confirmed. */
export class Usage {
  /** Model calls that are reserved and not yet settled. Each will give back what it does not use. */
  openCalls = 0;
  readonly #stored: StoredValue<Totals & { unsettled: Charge[] }>;

  constructor(kv: SyncKvStorage) {
    const { backlog: _, ...nothing } = NO_ACTIVITY;
    this.#stored = new StoredValue(kv, "books", { ...nothing, unsettled: [] as Charge[] });
  }

  get totals(): Totals {
    const { unsettled: _, ...totals } = this.#stored.value;
    return totals;
  }

  get ledger(): Ledger {
    return this.#stored.value.ledger;
  }

  get unsettled(): Charge[] {
    return this.#stored.value.unsettled;
  }

  /** Books a finished event, whose latest try cost `nanos`. A retried event counts as one run, and a dry run as none. */
  addRun({ id, envelope, outcome }: InboxEvent, nanos: Nanos): void {
    if (!outcome) return;
    const { status, error, deniedBy, run, at } = outcome;
    const before = this.#stored.value;
    const isDry = envelope.replay?.isDry;
    const runs = isDry || envelope.isCounted ? 0 : 1;
    const failures = error && !deniedBy ? runs : 0;
    this.#stored.set({
      ...before,
      processed: before.processed + runs,
      failed: before.failed + failures,
      last: isDry ? before.last : { event_id: id, status, at, error, denied_by: deniedBy },
      ledger: addSpend(before.ledger, nanos, at),
      days: addToToday(before.days, { runs, failures, nanos }, at),
      unsettled: run?.periods.length ? [...before.unsettled, { eventId: id, ...run }] : before.unsettled,
    });
  }

  /** The wallet has taken the oldest `count` charges. After a restart they may be reported again, which charges nothing. */
  settle(count: number): void {
    this.#stored.setLater({ ...this.#stored.value, unsettled: this.unsettled.slice(count) });
  }

  /** Records why the latest notice could not be sent, or that it was. Says whether that changed anything. */
  setNoticeFailure(noticeFailure: Failure | undefined): boolean {
    if (!noticeFailure && !this.#stored.value.noticeFailure) return false;
    this.#stored.set({ ...this.#stored.value, noticeFailure });
    return true;
  }
}
