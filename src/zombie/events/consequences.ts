import { costOfCharge, type Period } from "../../billing/cost.ts";
import type { MemoryStore } from "../../memory/store.ts";
import { logInfo, logWarning } from "../../platform/log.ts";
import type { Approvals } from "../approvals/approvals.ts";
import type { Usage } from "../budget/usage.ts";
import { handOn } from "../chains/send.ts";
import type { ProfileStore } from "../config/profile-store.ts";
import { type FindingParts, noteRun, postFailure } from "../incidents/findings.ts";
import type { PendingJobs } from "../jobs/pending-jobs.ts";
import type { Notices } from "../notices/notices.ts";
import type { Troubles } from "../notices/troubles.ts";
import type { Conversation } from "../run/conversation.ts";
import type { InboxEvent } from "./event.ts";
import { rootIdOf } from "./origin.ts";

interface Parts extends FindingParts {
  profile: ProfileStore;
  approvals: Approvals;
  usage: Usage;
  troubles: Troubles;
  notices: Notices;
  jobs: PendingJobs;
  memory: MemoryStore;
  conversation: Conversation;
  logSettings: { LOG_LEVEL?: string };
}

/** A person who kills an agent or denies an event does not need to be told. */
function wasEndedByPerson({ outcome }: InboxEvent): boolean {
  if (outcome?.unknownWrites) return false;
  return outcome?.error?.code === "UZ-RUN-001" || outcome?.deniedBy !== undefined;
}

/** All that follows from an event's outcome. The state machine calls it, in the outcome's own commit. */
export function applyOutcome(parts: Parts, event: InboxEvent, newPeriods: Period[]): void {
  const { outcome, envelope } = event;
  if (!outcome) return;
  if (outcome.run) parts.approvals.denyPendingOf(event.seq);
  parts.troubles.add(event);
  if (["ignored", "filtered", "refused"].includes(outcome.status) && newPeriods.length === 0) return;

  const nanos = outcome.run ? costOfCharge({ ...outcome.run, periods: newPeriods }).total : 0;
  parts.usage.addRun(event, nanos);
  const line = { zombie_id: parts.profile.id, event_id: event.id, status: outcome.status, cost_nanos: nanos };
  if (outcome.error) logWarning("run_failed", { ...line, code: outcome.error.code });
  else logInfo(parts.logSettings, "run", line);
  // A dry run is paid for, and leaves no other trace.
  if (envelope.replay?.isDry) return;

  noteRun(parts, event, nanos);
  if (!wasEndedByPerson(event) && !postFailure(parts, event)) parts.notices.raiseForOutcome(event);
  if (outcome.continuedBy) return;
  parts.memory.endConversation(rootIdOf(event));
  if (outcome.status !== "processed") return;
  parts.conversation.remember(event, outcome.text ?? "");
  handOn(parts, event, outcome.text ?? "");
}
