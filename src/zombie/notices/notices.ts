import type { Failure } from "../../errors/problem.ts";
import type { ProfileStore } from "../config/profile-store.ts";
import type { InboxEvent } from "../events/event.ts";
import { nextStepOf, withNames } from "../events/next-step.ts";
import type { Notice, PendingJobs } from "../jobs/pending-jobs.ts";
import { StoredValue } from "../stored-value.ts";

/** A notice waits this long for more failures of its cause, and at most `MAX_COLLECT_MS` in all. */
const COLLECT_MS = 500;
const MAX_COLLECT_MS = 10_000;
/** After a notice, its cause is quiet for this long. The time doubles for as long as the cause lasts. */
const FIRST_QUIET_MS = 10 * 60_000;
const MAX_QUIET_MS = 6 * 3_600_000;
const MAX_NAMED_EVENTS = 10;

interface Quiet {
  until: number;
  ms: number;
}

/** Tells people of failures: one notice for each cause, with a count. */
export class Notices {
  readonly #profile: ProfileStore;
  readonly #jobs: PendingJobs;
  readonly #quiet: StoredValue<Record<string, Quiet>>;

  constructor(kv: SyncKvStorage, parts: { profile: ProfileStore; jobs: PendingJobs }) {
    this.#profile = parts.profile;
    this.#jobs = parts.jobs;
    this.#quiet = new StoredValue(kv, "quiet", {});
  }

  /** A write whose outcome is unknown is a cause of its own, so that another failure's count cannot hide it. */
  raiseForOutcome(event: InboxEvent): void {
    const { error, unknownWrites } = event.outcome ?? {};
    if (!error) return;
    const failure = { ...error, hint: nextStepOf(event, this.#profile.config.name) ?? error.hint };
    this.raise(failure, event.id, { cause: unknownWrites ? "unknown-write" : error.code });
  }

  /** Stores a notice, in the caller's commit. With nowhere to send one, `status` shows that instead. */
  raise(
    given: Failure,
    eventId: string | undefined,
    { cause = given.code, isOfDeployment }: { cause?: string; isOfDeployment?: boolean } = {},
  ): void {
    if (!this.#profile.current.settings.notify) return;
    const failure = eventId
      ? { ...given, hint: withNames(given.hint, this.#profile.config.name, eventId) }
      : given;
    const now = Date.now();
    const prefix = `notice:${cause}:`;
    const open = this.#jobs.untried(prefix);
    if (open?.job.kind === "notice") {
      const { job } = open;
      const earlierEventIds = [...(job.earlierEventIds ?? []), job.eventId ?? []]
        .flat()
        .slice(0, MAX_NAMED_EVENTS);
      const dueAt = Math.max(open.dueAt, Math.min(now + COLLECT_MS, job.createdAt + MAX_COLLECT_MS));
      this.#jobs.replace(open.id, { ...job, eventId, failure, count: job.count + 1, earlierEventIds }, dueAt);
      return;
    }
    const id = crypto.randomUUID();
    const notice: Notice = { kind: "notice", id, createdAt: now, eventId, failure, count: 1, isOfDeployment };
    this.#jobs.add(prefix + id, notice, this.#takeTurn(cause, now));
  }

  /** When a new notice of this cause may go out. The cause's next quiet time begins then. */
  #takeTurn(cause: string, now: number): number {
    const stillQuiet = Object.entries(this.#quiet.value).filter(([, { until }]) => until > now);
    const quiet = stillQuiet.find(([other]) => other === cause)?.[1];
    const dueAt = quiet?.until ?? now + COLLECT_MS;
    // Each unknown write needs a person to look, so these notices never become rarer.
    const ms = quiet && cause !== "unknown-write" ? Math.min(2 * quiet.ms, MAX_QUIET_MS) : FIRST_QUIET_MS;
    this.#quiet.set({ ...Object.fromEntries(stillQuiet), [cause]: { until: dueAt + ms, ms } });
    return dueAt;
  }
}
