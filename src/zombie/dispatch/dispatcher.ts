import type { Admitted } from "../../billing/wallet.ts";
import type { Failure } from "../../errors/problem.ts";
import { logError } from "../../platform/log.ts";
import type { Background } from "../background.ts";
import type { WalletLease } from "../budget/wallet-lease.ts";
import type { InboxEvent } from "../events/event.ts";
import type { Outbox } from "../history/outbox.ts";
import { type Alarm, WATCHDOG_MS } from "./alarm.ts";
import type { Duty } from "./duties.ts";
import { hasWork, nextEvent, type SelectionParts } from "./next-event.ts";
import type { QueueMessage } from "./queue-messages.ts";
import { SubrequestCount } from "./subrequests.ts";

/** While other agents of the tenant wait for a place, one admission covers this much of a backlog. */
const EVENTS_PER_BATCH = 100;
const BATCH_MS = 30_000;
/** How far a workspace's listings and the wallet may lag behind a busy agent. Reading the agent itself flushes it. */
const REPORT_EVERY_MS = 5000;
/** A kept place is held for seconds only. A batch that ends sooner than this need not renew it. */
const RENEW_KEPT_PLACE_MS = 1000;
/** Long enough for the call that woke the agent to be answered, should a run take it down again. */
export const START_AFTER_WAKE_MS = 1000;

/** What a run gets from the dispatcher. */
export interface RunControl {
  controller: AbortController;
  subrequests: SubrequestCount;
}

interface Parts extends SelectionParts {
  alarm: Alarm;
  background: Background;
  lease: WalletLease;
  outbox: Outbox;
  sendToQueue(message: QueueMessage): Promise<unknown>;
  /** Takes an event out of the state `running`, or as far as this invocation allows. Throws only if storage fails. */
  run(event: InboxEvent, control: RunControl): Promise<void>;
  /** Loads the code that a run begins with. */
  loadAhead(): Promise<void>;
}

/** The runs of one admission. */
interface Batch {
  startedAt: number;
  reportedAt: number;
  events: number;
  isCrowded: boolean;
  hasFailed: boolean;
  subrequests: SubrequestCount;
  /** Set if it began in a kept place. */
  renewal?: ReturnType<typeof setTimeout>;
}

/** Gets an agent a place among its tenant's running agents, starts its runs, and gives the place back. */
export class Dispatcher implements Duty {
  readonly #parts: Parts;
  readonly #inFlight = new Map<number, { event: InboxEvent; controller: AbortController }>();
  readonly #wokeAt = Date.now();
  #batch: Batch | undefined;
  /** When it last asked for a place. 0 once it got one. */
  #askedAt = 0;
  #isReleasing = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get isBusy(): boolean {
    return this.#batch !== undefined;
  }

  get hasWork(): boolean {
    return hasWork(this.#parts);
  }

  isInFlight({ seq }: InboxEvent): boolean {
    return this.#inFlight.has(seq);
  }

  /** Starts what is ready to run. An agent without a place asks through the Queue, unless a person is waiting. */
  dispatch(isUrgent: boolean): void {
    this.#parts.background.run("dispatch_failed", async () => {
      // The caller is in the middle of a transition, and may have more to write before the run begins.
      await Promise.resolve();
      if (this.#batch) return this.#startRuns(this.#batch);
      if (!this.hasWork) return;
      this.#parts.alarm.wakeBy();
      const kept = this.#parts.lease.keptPlace;
      if (kept) return this.start(kept, { isKept: true });
      if (isUrgent && (await this.#admitDirectly())) return;
      // A release ends with another dispatch, which may find that the place was kept.
      if (!this.#isReleasing) await this.#admitThroughQueue();
    });
  }

  /** The agent has been given a place. Returns at once, because the Queue's consumer must not wait for a model. */
  start(admission: Admitted, { isKept = false } = {}): void {
    const now = Date.now();
    this.#askedAt = 0;
    // Even when it is not needed, the place has been taken and must be given back.
    this.#parts.lease.admitted(admission);
    this.#parts.alarm.wakeBy();
    const renew = () => this.#parts.background.run("place_not_renewed", () => this.#admitDirectly());
    this.#batch ??= {
      startedAt: now,
      reportedAt: now,
      events: 0,
      isCrowded: false,
      hasFailed: false,
      subrequests: new SubrequestCount(),
      renewal: isKept ? setTimeout(renew, RENEW_KEPT_PLACE_MS) : undefined,
    };
    this.#batch.isCrowded = admission.isCrowded;
    this.#startRuns(this.#batch);
  }

  /** The terms on which the place was given may have changed. */
  async renewPlace(): Promise<void> {
    await this.#parts.lease.expire();
    if (this.#batch) await this.#admitDirectly();
  }

  abortAll(reason: Failure): void {
    for (const { controller } of this.#inFlight.values()) controller.abort(reason);
  }

  dueAt(): number | undefined {
    const { profile, inbox, outages, lease } = this.#parts;
    const watchdog = Date.now() + WATCHDOG_MS;
    if (this.#batch) return watchdog;
    // Counted from the last request, so that an alarm which rang for something else does not put this off.
    if (this.hasWork) return Math.max(this.#askedAt + WATCHDOG_MS, this.#wokeAt + START_AFTER_WAKE_MS);
    const probeAt =
      profile.isActive && inbox.has("waiting", "queued") ? outages.waiting?.next_try_at : undefined;
    return lease.needsRelease ? Math.min(watchdog, probeAt ?? Infinity) : probeAt;
  }

  /** The watchdog: renews a busy agent's place, and gets an idle one going or settled. */
  async run(): Promise<void> {
    const { lease } = this.#parts;
    if (this.#batch) await this.renewPlace();
    else if (this.hasWork) await this.#admitThroughQueue();
    else if (lease.needsRelease) await lease.release();
  }

  async #admitDirectly(): Promise<boolean> {
    const admission = await this.#parts.lease.admit();
    if (admission.admitted) this.start(admission);
    return admission.admitted;
  }

  /** The message only points at the agent. If it is lost, the watchdog sends another. */
  async #admitThroughQueue(): Promise<void> {
    const { profile, sendToQueue } = this.#parts;
    const sentAt = Date.now();
    if (this.#batch || sentAt < this.#askedAt + WATCHDOG_MS) return;
    this.#askedAt = sentAt;
    const { id: zombieId, tenantId, workspaceId } = profile.current;
    await sendToQueue({ kind: "run", zombieId, tenantId, workspaceId, sentAt }).catch((error) => {
      logError("queue_refused", error, { zombie_id: zombieId });
      return this.#admitDirectly();
    });
    await this.#loadWhileWaiting();
  }

  /** A cold isolate has nothing else to do until the Queue answers. The run reports whatever fails here. */
  async #loadWhileWaiting(): Promise<void> {
    // Loading blocks the isolate, so an acknowledgement that is ready must leave first.
    await scheduler.wait(1);
    if (!this.#batch) await this.#parts.loadAhead().catch(() => {});
  }

  #startRuns(batch: Batch): void {
    while (!batch.hasFailed && !batch.subrequests.isUsedUp) {
      const isOver =
        batch.isCrowded && (batch.events >= EVENTS_PER_BATCH || Date.now() > batch.startedAt + BATCH_MS);
      const inFlight = Array.from(this.#inFlight.values(), ({ event }) => event);
      const event = nextEvent(this.#parts, inFlight, !isOver);
      if (!event) break;
      this.#startRun(event, batch);
    }
    if (this.#inFlight.size === 0) this.#endBatch(batch);
  }

  #startRun(event: InboxEvent, batch: Batch): void {
    const { background, run } = this.#parts;
    const controller = new AbortController();
    this.#inFlight.set(event.seq, { event, controller });
    batch.events += 1;
    batch.subrequests.add();
    background.run("run_not_stored", async () => {
      try {
        await run(event, { controller, subrequests: batch.subrequests });
      } catch (error) {
        batch.hasFailed = true;
        throw error;
      } finally {
        this.#inFlight.delete(event.seq);
        this.#startRuns(batch);
        this.#reportNowAndThen(batch);
      }
    });
  }

  #reportNowAndThen(batch: Batch): void {
    const { background, lease, outbox } = this.#parts;
    if (batch !== this.#batch) return;
    if (batch.events % EVENTS_PER_BATCH !== 0 && Date.now() < batch.reportedAt + REPORT_EVERY_MS) return;
    batch.reportedAt = Date.now();
    background.run("charges_not_paid", () => lease.payCharges());
    void outbox.flushSoon();
  }

  /** Nothing waits for D1 here, so a new event can start while the last one is still being copied. */
  #endBatch({ hasFailed, renewal }: Batch): void {
    const { background, lease, outbox, alarm } = this.#parts;
    this.#batch = undefined;
    clearTimeout(renewal);
    // After a failure, only the watchdog starts the next batch, so that broken storage is not tried in a loop.
    if (hasFailed) this.#askedAt = Date.now();
    background.run("batch_not_settled", async () => {
      const flushed = outbox.flushSoon();
      this.#isReleasing = true;
      // What is left over must go on in a new invocation, and after other agents have had their turn.
      await lease.release({ mayKeepPlace: !this.hasWork }).finally(() => {
        this.#isReleasing = false;
        if (!hasFailed) this.dispatch(false);
      });
      await flushed;
      // While events follow each other closely, the watchdog stays set, which saves each of them two writes.
      if (renewal) alarm.rearm();
      else alarm.reset();
    });
  }
}
