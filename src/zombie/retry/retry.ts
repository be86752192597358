import { Problem } from "../../errors/problem.ts";
import type { RetryReport } from "../../history/retry-report.ts";
import type { Approvals } from "../approvals/approvals.ts";
import { sendHandOff } from "../chains/send.ts";
import { checkMove } from "../config/statuses.ts";
import { type InboxEvent, isRetriable } from "../events/event.ts";
import type { FailedEvent } from "../events/inbox.ts";
import type { Journals } from "../events/journals.ts";
import { rootIdOf } from "../events/origin.ts";
import { NO_PAYLOAD_HINT } from "../events/payload.ts";
import { type JoinParts, joinStored } from "../incidents/join-stored.ts";
import { isGroupFull, joined } from "../intake/coalesce.ts";
import { duplicateOf } from "../intake/not-run.ts";
import type { PendingJobs } from "../jobs/pending-jobs.ts";
import type { Troubles } from "../notices/troubles.ts";
import { stepsToRepeat } from "./rewind.ts";

/** One request holds the agent's only thread for as long as it takes, and deliveries must be answered meanwhile. */
const MAX_PER_REQUEST = 2000;
const MAX_LISTED = 50;

interface Parts extends JoinParts {
  journals: Journals;
  approvals: Approvals;
  jobs: PendingJobs;
  troubles: Troubles;
}

export type RetryRequest = ({ eventId: string } | { since: number; codes?: string[] }) & { isDry: boolean };

function payloadGone(eventId: string): Problem {
  return new Problem(
    "UZ-ZMB-012",
    `The agent holds no payload for event ${eventId}, so nothing was changed.`,
    {
      hint: NO_PAYLOAD_HINT,
    },
  );
}

/** A continuation also needs the payload of the event that began its work. */
function withPayload({ inbox }: Parts, eventId: string): InboxEvent | undefined {
  const event = inbox.find(eventId);
  const root = event?.envelope.carry ? inbox.find(rootIdOf(event)) : event;
  return event?.request && root?.request ? event : undefined;
}

function requireRetriable(parts: Parts, eventId: string): FailedEvent {
  const event = withPayload(parts, eventId);
  if (!event) throw payloadGone(eventId);
  const { outcome, envelope } = event;
  if (outcome && isRetriable(event))
    return {
      id: eventId,
      actor: envelope.actor,
      status: outcome.status,
      code: outcome.error?.code ?? null,
      at: outcome.at,
      hasPayload: 1,
    };
  throw outcome
    ? new Problem(
        "UZ-ZMB-016",
        `Event ${eventId} ended as ${outcome.status}, which a retry would not change.`,
        {
          hint: `To run it from the start, use \`zombiectl replay ${parts.profile.config.name} ${eventId} --live\`.`,
        },
      )
    : new Problem("UZ-ZMB-016", `Event ${eventId} has not finished.`, {
        hint: "Wait for it, or decide its approval.",
      });
}

/** What a gate stopped is taken up only when it is asked for by its id or its code. */
function select(parts: Parts, request: RetryRequest): FailedEvent[] {
  if ("eventId" in request) return [requireRetriable(parts, request.eventId)];
  const { since, codes } = request;
  const isWanted = ({ code, status }: FailedEvent): boolean =>
    codes ? code === null || codes.includes(code) : status !== "gate_blocked";
  return parts.inbox.failedSince(since).filter(isWanted);
}

/** What the events of one request share. */
interface Batch {
  /** The run that refused deliveries of each coalesce key now join. */
  groups: Map<string, InboxEvent>;
  recoveries?: Map<string, number>;
}

/** Says whether the event was taken up. */
function takeUp(parts: Parts, event: InboxEvent, batch: Batch): boolean {
  const { profile, inbox, events, journals, approvals, jobs } = parts;
  const { handOff, notRun, actor } = event.envelope;
  parts.troubles.remove(event);
  if (handOff) {
    sendHandOff(jobs, { ...handOff, request: event.request });
    events.revise(event, {
      status: "ignored",
      cause: `The result of ${handOff.eventId} was handed to "${handOff.target}" again.`,
      nextStep: `Run \`zombiectl events ${handOff.target}\`.`,
    });
    return true;
  }
  const original = events.takeDedupeKey(event);
  if (original) {
    events.revise(event, duplicateOf(original, profile.config.name));
    return false;
  }
  if (event.outcome?.run) {
    const journal = journals.of(event);
    journal.reopen(stepsToRepeat(journal, event.outcome.error?.code));
    approvals.unbind(event.seq);
  } else if (notRun?.coalesceKey !== undefined && event.outcome?.status === "refused") {
    const groupKey = `${actor}:${notRun.coalesceKey}`;
    const run = batch.groups.get(groupKey);
    if (run && !isGroupFull(inbox, run)) {
      events.revise(event, joined(run), run);
      return true;
    }
    batch.groups.set(groupKey, event);
  }
  if (event.envelope.incident?.facts) batch.recoveries ??= inbox.recoveries();
  // It joins at once, so that it keeps its place among the deliveries that arrive before its run.
  const { placement, outcome } = joinStored(parts, event, batch.recoveries);
  events.retry(event, placement);
  if (outcome) events.finish(event, outcome);
  return true;
}

/** Takes up failed and refused events, oldest first. A dry request only says which those would be. */
export function retry(parts: Parts, request: RetryRequest): RetryReport {
  const { profile, inbox } = parts;
  checkMove(profile.config.name, profile.current.status);
  const selected = select(parts, request);
  const candidates = selected.filter(({ hasPayload }) => hasPayload);
  const report = { payload_gone: selected.length - candidates.length, duplicates: 0, left: 0 };
  const taken = request.isDry ? candidates : [];
  const batch: Batch = { groups: new Map() };
  for (const [index, candidate] of (request.isDry ? [] : candidates).entries()) {
    if (index >= MAX_PER_REQUEST || inbox.backlog.whyFull("queued")) {
      report.left = candidates.length - index;
      break;
    }
    const event = withPayload(parts, candidate.id);
    if (!event) report.payload_gone += 1;
    else if (takeUp(parts, event, batch)) taken.push(candidate);
    else report.duplicates += 1;
  }
  const events = taken.slice(0, MAX_LISTED).map(({ id, actor, code, at }) => ({
    event_id: id,
    actor: actor ?? "",
    code: code ?? "",
    failed_at: at,
  }));
  return {
    ...report,
    count: taken.length,
    events,
    dry_run: request.isDry,
    zombie_status: profile.current.status,
  };
}
