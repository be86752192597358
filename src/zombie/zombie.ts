import { walletOf } from "../billing/stub.ts";
import { MemoryStore } from "../memory/store.ts";
import type { Env } from "../platform/env.ts";
import { lazy } from "../platform/lazy.ts";
import { migrate } from "../platform/sql.ts";
import { ResultChunks } from "../results/chunks.ts";
import { verifiedAt } from "../router/verified-at.ts";
import { ScheduleTable } from "../schedules/table.ts";
import { waitAtMost } from "../time/wait-at-most.ts";
import { Approvals } from "./approvals/approvals.ts";
import { expireApprovals } from "./approvals/decide.ts";
import { RecentActions } from "./approvals/recent-actions.ts";
import { Background } from "./background.ts";
import { Usage } from "./budget/usage.ts";
import { WalletLease } from "./budget/wallet-lease.ts";
import { Grants } from "./config/grants.ts";
import { modelKeysOf } from "./config/keyring.ts";
import type { StoredProfile } from "./config/profile.ts";
import { ProfileStore } from "./config/profile-store.ts";
import { Versions } from "./config/versions.ts";
import { Alarm } from "./dispatch/alarm.ts";
import { Dispatcher, START_AFTER_WAKE_MS } from "./dispatch/dispatcher.ts";
import { type Duty, nextDue } from "./dispatch/duties.ts";
import { Outages } from "./dispatch/outages.ts";
import { patienceDuty } from "./dispatch/patience.ts";
import type { QueueMessage } from "./dispatch/queue-messages.ts";
import { applyOutcome } from "./events/consequences.ts";
import { type Effects, Events } from "./events/events.ts";
import { Inbox } from "./events/inbox.ts";
import { Journals } from "./events/journals.ts";
import { Retention } from "./events/retention.ts";
import { Outbox } from "./history/outbox.ts";
import { Stream } from "./history/stream.ts";
import { Incidents } from "./incidents/incidents.ts";
import { releaseQuestions } from "./incidents/join-stored.ts";
import { closingDuty } from "./incidents/states.ts";
import { Threads } from "./incidents/threads.ts";
import { releaseGroups } from "./intake/coalesce.ts";
import { CommitBatcher } from "./intake/commit-batcher.ts";
import { OwnWorkIds } from "./intake/own-work-ids.ts";
import { RejectionCounts } from "./intake/rejection-counts.ts";
import { scheduleDuty } from "./intake/schedule-duty.ts";
import { SenderWatch } from "./intake/sender-watch.ts";
import { PendingJobs } from "./jobs/pending-jobs.ts";
import { runJobs } from "./jobs/run-jobs.ts";
import { Notices } from "./notices/notices.ts";
import { Troubles } from "./notices/troubles.ts";
import type { RunParts } from "./run/context.ts";
import { Conversation } from "./run/conversation.ts";
import { FORMATS } from "./schema.ts";
import { StoredValue } from "./stored-value.ts";

/** A person's message is reported as done after this long, even if the wallet or D1 is slow to take its cost. */
const MAX_SETTLE_MS = 1000;

const loadRun = lazy(() => import("./run/run.ts"));

/**
 * Builds the parts of one agent over its Durable Object's storage, and connects them. Only `workers/`
 * imports this: every other module declares the few parts that it needs, and sees no more.
 */
export class Zombie {
  readonly wokeAt = Date.now();
  readonly commitBatcher = new CommitBatcher();
  readonly background: Background;
  readonly alarm: Alarm;
  readonly stream: Stream;
  readonly profile: ProfileStore;

  readonly versions: Versions;
  readonly grants: Grants;
  readonly usage: Usage;
  readonly troubles: Troubles;
  readonly approvals: Approvals;
  readonly recentActions: RecentActions;
  readonly ownWorkIds: OwnWorkIds;
  readonly conversation: Conversation;
  readonly schedules: ScheduleTable;
  readonly memory: MemoryStore;
  readonly results: ResultChunks;
  readonly lastDeadLettered: StoredValue<string>;
  readonly jobs: PendingJobs;
  readonly notices: Notices;
  readonly outages: Outages;
  readonly incidents: Incidents;
  readonly threads: Threads;

  readonly inbox: Inbox;
  readonly journals: Journals;
  readonly events: Events;
  readonly retention: Retention;
  readonly rejectionCounts: RejectionCounts;
  readonly senderWatch: SenderWatch;
  readonly lease: WalletLease;
  readonly outbox: Outbox;
  readonly dispatcher: Dispatcher;
  readonly duties: Duty[];

  readonly sharedMemories: Env["SHARED_MEMORY"];
  readonly logSettings: Pick<Env, "LOG_LEVEL">;
  readonly sendToQueue: (message: QueueMessage) => Promise<unknown>;
  readonly workspaceVerifiedAt: (source: string) => Promise<number | undefined>;
  readonly candidatesFor: RunParts["candidatesFor"];
  readonly committed: () => Promise<void>;

  /** Undefined for an id that was never installed, for which nothing is stored. */
  static wake(state: DurableObjectState, env: Env): Zombie | undefined {
    const profile = ProfileStore.read(state.storage.kv);
    const zombie = profile && new Zombie(state, env, profile);
    if (zombie) void state.blockConcurrencyWhile(() => zombie.#onWake());
    return zombie;
  }

  constructor(state: DurableObjectState, env: Env, stored: StoredProfile) {
    const { storage } = state;
    const { sql, kv } = storage;
    migrate(storage, FORMATS);
    this.sharedMemories = env.SHARED_MEMORY;
    this.logSettings = env;
    this.sendToQueue = (message) => env.RUNS.send(message);
    this.workspaceVerifiedAt = (source) => verifiedAt(env, stored.workspaceId, source);
    this.candidatesFor = async function* (incident) {
      const { candidatesFor } = await import("../search/candidates.ts");
      yield* candidatesFor(env, incident);
    };
    this.committed = () => storage.sync();

    this.background = new Background(state, { zombie_id: stored.id });
    this.alarm = new Alarm(storage, () => nextDue(this.duties));
    this.stream = new Stream(state);
    this.profile = new ProfileStore(kv, env, this.alarm, stored);

    this.versions = new Versions(sql);
    this.grants = new Grants(kv);
    this.usage = new Usage(kv);
    this.troubles = new Troubles(kv, this.usage.totals.last);
    this.jobs = new PendingJobs(sql, (time) => this.#onJobDue(time));
    this.approvals = new Approvals(sql, this.jobs);
    this.recentActions = new RecentActions(sql);
    this.ownWorkIds = new OwnWorkIds(sql, stored.id);
    this.conversation = new Conversation(kv);
    this.schedules = new ScheduleTable(sql);
    this.memory = new MemoryStore(sql);
    this.results = new ResultChunks(sql);
    this.lastDeadLettered = new StoredValue(kv, "stranded", "");
    this.notices = new Notices(kv, this);
    this.outages = new Outages(kv, {
      modelKeys: () => modelKeysOf(this.profile.current),
      onRecovery: () => this.dispatcher.dispatch(false),
    });
    this.incidents = new Incidents(sql, this);
    this.threads = new Threads(sql, {
      ...this,
      onThreadOpened: () => void this.outbox.flushSoon(),
      afterTry: () => releaseQuestions(this),
    });

    this.inbox = new Inbox(sql);
    this.journals = new Journals(sql, this.inbox);
    const currentVersion = (): number => this.profile.current.version;
    this.events = new Events(sql, { ...this, currentVersion }, this.#effects());
    this.retention = new Retention(storage, this);
    this.rejectionCounts = new RejectionCounts(this);
    this.senderWatch = new SenderWatch(kv, this);
    this.lease = new WalletLease({ ...this, wallet: () => walletOf(env, stored.tenantId) });
    this.outbox = new Outbox({
      ...this,
      bindings: env,
    });
    this.dispatcher = new Dispatcher({
      ...this,
      run: async (event, control) => (await loadRun()).runEvent(this, event, control),
      loadAhead: async () => (await loadRun()).loadAhead(this.profile),
    });
    this.duties = [
      scheduleDuty(this),
      { dueAt: () => this.inbox.nextReadyAt(), run: () => releaseGroups(this) },
      { dueAt: () => this.approvals.nextTimeout(), run: () => expireApprovals(this) },
      patienceDuty(this),
      this.senderWatch,
      closingDuty(this),
      { dueAt: () => this.jobs.nextAt(), run: () => runJobs(this) },
      this.dispatcher,
      this.outbox,
      { dueAt: () => this.retention.dueAt(), run: () => this.retention.prune() },
    ];
  }

  #effects(): Effects {
    return {
      wakeBy: (time) => this.alarm.wakeBy(time),
      dispatch: (isUrgent) => this.dispatcher.dispatch(isUrgent),
      markChanged: (event) => this.outbox.markChanged(event),
      emit: (frame) => this.stream.emit(frame),
      forgetFrames: (event) => this.stream.forget(event.id),
      emitWhenSettled: (frame) =>
        this.background.run("cost_not_settled", () => this.#settle().finally(() => this.stream.emit(frame))),
      recorded: (event) => this.troubles.add(event),
      finished: (event, newPeriods) => applyOutcome(this, event, newPeriods),
    };
  }

  async #settle(): Promise<void> {
    // The dispatcher settles an agent that goes idle in any case. Coming after it, these find nothing to do.
    await scheduler.wait(0);
    await waitAtMost(MAX_SETTLE_MS, Promise.all([this.lease.payCharges(), this.outbox.flushSoon()]));
  }

  /** A job that is due starts as soon as its caller has finished writing. The alarm is for its later tries. */
  #onJobDue(time: number): void {
    if (time > Date.now()) this.alarm.wakeBy(time);
    else this.background.run("jobs_not_started", () => Promise.resolve().then(() => runJobs(this)));
  }

  /** Work that a restart cut off need not wait for the watchdog. */
  async #onWake(): Promise<void> {
    await this.alarm.load();
    if (this.dispatcher.hasWork) this.alarm.wakeBy(Date.now() + START_AFTER_WAKE_MS);
  }
}
