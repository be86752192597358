import type { Period } from "../../billing/cost.ts";
import type { Frame, Waiting } from "../../history/shapes.ts";
import type { Arrival, InboxEvent, IncidentLink, Outcome, Progress } from "./event.ts";
import { DEDUPE_MS, type Inbox } from "./inbox.ts";
import type { Journal } from "./journal.ts";
import type { Journals } from "./journals.ts";
import { isSteer } from "./origin.ts";
import { EventTable, type Grouping } from "./table.ts";
import { isIn, type State, TRANSITIONS, type Transition } from "./transitions.ts";
import { withUnknownWrites } from "./unknown-writes.ts";

/** How soon an event that never runs is copied to D1. Those that run are copied when the agent goes idle. */
const COPY_AFTER_MS = 1000;

/** What the rest of the agent must do when an event changes its state. */
export interface Effects {
  /** Sets the alarm for `time` at the latest. Without a time, for the watchdog. */
  wakeBy(time?: number): void;
  /** An event is ready to run. `isUrgent` when a person waits for it. */
  dispatch(isUrgent: boolean): void;
  /** An open event's row in D1 is out of date. */
  markChanged(event: InboxEvent): void;
  /** An event has been stored that will not run. */
  recorded(event: InboxEvent): void;
  emit(frame: Frame): void;
  /** Watchers who connect from now on must not be given the event's earlier frames. */
  forgetFrames(event: InboxEvent): void;
  /** Emits once the wallet and D1 know of the runs that have finished. */
  emitWhenSettled(frame: Frame): void;
  /** An event has its outcome. `newPeriods` is the part of its run that has not been charged before. */
  finished(event: InboxEvent, newPeriods: Period[]): void;
}

/** An incident for an event that had none, and that incident's lane. */
export interface Placement {
  incident: IncidentLink;
  lane: string;
}

/** The last frame of an event, if it is over. */
export function completion({ id, outcome }: InboxEvent): Frame | undefined {
  if (!outcome) return undefined;
  return { kind: "event_complete", event_id: id, status: outcome.status, continued_by: outcome.continuedBy };
}

/**
 * The state machine: the only code that adds an event or changes its state. Each method does all that
 * its transition entails, and is synchronous, so that all of that commits together or not at all.
 * It updates the event that it is given in place.
 */
export class Events {
  readonly #table: EventTable;
  readonly #inbox: Inbox;
  readonly #journals: Journals;
  readonly #currentVersion: () => number;
  readonly #effects: Effects;

  constructor(
    sql: SqlStorage,
    parts: { inbox: Inbox; journals: Journals; currentVersion: () => number },
    effects: Effects,
  ) {
    this.#table = new EventTable(sql);
    this.#inbox = parts.inbox;
    this.#journals = parts.journals;
    this.#currentVersion = parts.currentVersion;
    this.#effects = effects;
  }

  /** Adds an event that is to run. The caller has checked that there is room. */
  accept(arrival: Arrival, state: "queued" | "urgent" | "resumable" | "running"): InboxEvent {
    const event = this.#add(arrival, { state });
    this.#effects.dispatch(state !== "queued");
    return event;
  }

  /** Adds an event that other deliveries can join until `readyAt`. */
  collect(arrival: Arrival, groupKey: string, readyAt: number): InboxEvent {
    this.#effects.wakeBy(readyAt);
    return this.#add(arrival, { state: "collecting" }, { groupKey, readyAt });
  }

  keepCollecting(event: InboxEvent, readyAt: number): void {
    this.#table.setReadyAt(event, readyAt);
    this.#effects.wakeBy(readyAt);
  }

  /** Adds an event that will not run. With a `parent`, it has joined that event's run. */
  record(arrival: Arrival, outcome: Outcome, parent?: InboxEvent): InboxEvent {
    const place = { state: "finished", outcome: { ...outcome, at: Date.now() } } as const;
    const event = this.#add(arrival, place, { parent: parent?.seq });
    if (parent) this.#inbox.joined.noteAdded();
    this.#effects.recorded(event);
    this.#effects.emit({ kind: "event_complete", event_id: event.id, status: outcome.status });
    this.#effects.wakeBy(Date.now() + COPY_AFTER_MS);
    return event;
  }

  /** Replaces an event's outcome, without running it. */
  revise(event: InboxEvent, outcome: Outcome, parent?: InboxEvent): void {
    this.#move(event, "revise", { outcome: { ...outcome, at: laterThanOutcome(event) } });
    if (parent) {
      this.#table.setParent(event, parent.seq);
      this.#inbox.joined.noteAdded();
    }
    this.#effects.wakeBy(Date.now() + COPY_AFTER_MS);
  }

  /** Puts a running event into an incident, and into that incident's lane. */
  link(event: InboxEvent, placement: Placement): void {
    this.#move(event, "link", placed(event.envelope, placement));
    this.#effects.dispatch(false);
  }

  release(event: InboxEvent, placement?: Placement): void {
    this.#move(event, "release", placed(event.envelope, placement));
    this.#effects.dispatch(false);
  }

  promote(event: InboxEvent): void {
    this.#move(event, "promote");
    this.#effects.dispatch(true);
  }

  /** With `storesLater`, the row is written with the journal's first step. A restart before that begins it anew. */
  begin(event: InboxEvent, progress: Progress, { storesLater = false } = {}): void {
    this.#move(event, "begin", { progress }, storesLater);
    this.#effects.emit({ kind: "event_received", event_id: event.id, actor: event.envelope.actor });
  }

  wait(event: InboxEvent, waiting: Waiting): void {
    this.#move(event, "wait");
    this.#effects.wakeBy(waiting.next_try_at);
    this.#effects.emit({ kind: "event_waiting", event_id: event.id, ...waiting });
  }

  park(event: InboxEvent): void {
    this.#move(event, "park");
  }

  resume(event: InboxEvent): void {
    this.#move(event, "resume");
    this.#effects.dispatch(true);
  }

  /** Gives an open event its outcome. A run passes its own journal, and its periods with the last stretch of time. */
  finish(event: InboxEvent, given: Outcome, run?: { journal: Journal; periods: Period[] }): void {
    const { progress, envelope } = event;
    const journal = run?.journal ?? this.#journals.of(event);
    const newPeriods = run?.periods ?? journal.unbilledPeriods;
    const outcome = {
      ...withUnknownWrites(given, journal),
      at: Math.max(Date.now(), envelope.retriedAt ?? 0),
    };
    if (progress) {
      const { posture, provider, model, version, billed = [] } = progress;
      outcome.run = { posture, provider, model, version, periods: [...billed, ...newPeriods] };
    }
    journal.pack();
    this.#move(event, "finish", { outcome, progress: undefined });
    this.#journals.close(journal);
    this.#effects.finished(event, newPeriods);

    const frame = completion(event);
    // A person who is told that their message is done will look at its cost next, so that must be in first.
    if (frame && (isSteer(event) || envelope.replay)) this.#effects.emitWhenSettled(frame);
    else if (frame) this.#effects.emit(frame);
  }

  /** Queues a failed or refused event again. A run that had begun goes on from its journal, under today's version. */
  retry(event: InboxEvent, placement?: Placement): void {
    const run = event.outcome?.run;
    const progress: Progress | undefined = run && {
      posture: run.posture,
      provider: run.provider,
      model: run.model,
      version: this.#currentVersion(),
      conversation: [],
      beganAt: Date.now(),
      stalls: { count: 0, steps: 0 },
      billed: run.periods,
    };
    const isCounted = event.envelope.isCounted || event.outcome?.status !== "refused";
    const envelope = { ...event.envelope, retriedAt: laterThanOutcome(event), isCounted };
    this.#move(event, "retry", { ...placed(envelope, placement), progress, outcome: undefined });
    this.#effects.forgetFrames(event);
    this.#effects.dispatch(false);
  }

  /** Marks events as copied to D1. One that was retried or revised during the copy keeps its state. */
  archive(events: InboxEvent[]): void {
    if (events.length === 0) return;
    for (const seq of this.#table.archive(events)) this.#inbox.open.remove("finished", seq);
  }

  /** The event that holds this dedupe key. One that is past the dedupe window gives the key up instead. */
  holderOf(dedupeKey: string): InboxEvent | undefined {
    const holder = this.#inbox.withDedupeKey(dedupeKey);
    if (!holder || holder.createdAt > Date.now() - DEDUPE_MS) return holder;
    this.#table.setDedupeKey(holder, null);
    return undefined;
  }

  /**
   * For a kept delivery that is about to run after all: gives it the dedupe key that it came with, so
   * that a redelivery does not run too. Returns the other event that holds the key, if there is one.
   */
  takeDedupeKey(event: InboxEvent): InboxEvent | undefined {
    const dedupeKey = event.envelope.notRun?.dedupeKey;
    if (!dedupeKey) return undefined;
    const holder = this.holderOf(dedupeKey);
    if (!holder) this.#table.setDedupeKey(event, dedupeKey);
    return holder?.seq === event.seq ? undefined : holder;
  }

  #add(arrival: Arrival, place: Pick<InboxEvent, "state" | "outcome">, grouping?: Grouping): InboxEvent {
    const envelope = { ...arrival.envelope, version: this.#currentVersion() };
    const event = this.#table.insert({ ...arrival, envelope }, place, grouping);
    this.#inbox.open.add(event.state, event);
    this.#effects.wakeBy();
    return event;
  }

  #move(
    event: InboxEvent,
    transition: Transition,
    change: Partial<InboxEvent> = {},
    storesLater = false,
  ): void {
    const { open } = this.#inbox;
    const { from, to }: { from: readonly State[]; to: State } = TRANSITIONS[transition];
    const moved = { ...event, ...change, state: to };
    const isAllowed = isIn(from, event.state) && open.stateOf(event.seq) === event.state;
    if (!isAllowed || !(storesLater || this.#table.update(moved, event.state)))
      throw new Error(`Event ${event.id} cannot ${transition}: it is or was ${event.state}.`);
    open.remove(event.state, event.seq);
    open.add(to, moved);
    Object.assign(event, moved);
    if (to !== "finished") this.#effects.markChanged(event);
    this.#effects.wakeBy();
  }
}

function placed(envelope: InboxEvent["envelope"], placement: Placement | undefined): Partial<InboxEvent> {
  if (!placement) return { envelope };
  return { envelope: { ...envelope, incident: placement.incident }, lane: placement.lane };
}

/** D1 keeps the row with the latest time, so each new row of an event must be later than the last. */
function laterThanOutcome({ outcome }: InboxEvent): number {
  return Math.max(Date.now(), (outcome?.at ?? 0) + 1);
}
