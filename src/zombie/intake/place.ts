import { failureOf, Problem } from "../../errors/problem.ts";
import type { Receipt } from "../../webhooks/respond.ts";
import type { Verified } from "../../webhooks/screen.ts";
import { overfull } from "../events/backlog.ts";
import type { InboxEvent } from "../events/event.ts";
import { type Arrival, refused } from "../events/event.ts";
import type { Inbox } from "../events/inbox.ts";
import { acceptIntoIncident, type IncidentIntakeParts } from "../incidents/intake.ts";
import { withoutRun } from "../incidents/slack-events.ts";
import { coalesce } from "./coalesce.ts";
import { count, duplicateOf, keep, type NotRunParts, OWN_WORK, type Rejection, reject } from "./not-run.ts";
import type { OwnWorkIds } from "./own-work-ids.ts";

export interface PlaceParts extends NotRunParts, IncidentIntakeParts {
  inbox: Inbox;
  ownWorkIds: OwnWorkIds;
}

/** A rejection is returned, not thrown: it is an everyday answer, and no fault of the object. */
export type Answer = Receipt | Rejection;

function refuse(parts: PlaceParts, { verdict, source, senderEventId }: Verified, arrival: Arrival): Answer {
  const { status, config } = parts.profile.current;
  const isWanted = verdict.action !== "filter" && !parts.ownWorkIds.hasAny(arrival.envelope.marks);
  const hint = `Run \`zombiectl resume ${config.name}\`.`;
  const outcome = refused(new Problem("UZ-WH-003", `The agent is ${status}.`, { hint }));
  const coalesceKey = verdict.action === "run" && !verdict.incident ? verdict.coalesce?.key : undefined;
  const notRun = isWanted ? { coalesceKey } : { isUnwanted: true };
  return { source, senderEventId, ...keep(parts, arrival, outcome, notRun), outcome: "not_active" };
}

function receiptOf({ id, outcome }: InboxEvent) {
  if (!outcome) return { eventId: id, outcome: "accepted" } as const;
  const { status, cause, nextStep } = outcome;
  if (status === "coalesced") return { eventId: id, outcome: status } as const;
  return { eventId: id, cause, nextStep, outcome: status === "duplicate" ? status : "noted" } as const;
}

/** Undefined for a delivery that no incident has a use for. */
function placeInIncident(parts: PlaceParts, verified: Verified, arrival: Arrival) {
  const outcome = withoutRun(parts, verified, arrival);
  if (outcome?.status === "filtered")
    return { ...keep(parts, arrival, outcome), outcome: "filtered", reason: "not_for_the_agent" } as const;
  const event = outcome
    ? parts.events.record(arrival, outcome)
    : acceptIntoIncident(parts, verified, arrival);
  return event && receiptOf(event);
}

/** Decides what becomes of a verified delivery. It is synchronous, so that two copies cannot both pass the dedupe check. */
export function place(parts: PlaceParts, verified: Verified, arrival: Arrival): Answer {
  const { inbox, events, profile } = parts;
  const { source, senderEventId, verdict } = verified;
  const from = { source, senderEventId };
  const { envelope, dedupeKey } = arrival;
  const { name } = profile.config;

  if (verdict.action === "handshake") {
    const nextStep = "Nothing to do: the webhook works.";
    const counted = count(parts, envelope, { status: "ignored", cause: verdict.cause, nextStep });
    return { ...from, ...counted, outcome: "handshake", body: verdict.body };
  }
  const original = dedupeKey ? events.holderOf(dedupeKey) : undefined;
  if (original)
    return {
      ...from,
      ...count(parts, envelope, duplicateOf(original, name)),
      eventId: original.id,
      outcome: "duplicate",
    };
  if (profile.current.status === "killed") {
    const nextStep = `Remove the webhook at the sender, or run \`zombiectl delete ${name}\` and install again.`;
    return {
      ...from,
      ...count(parts, envelope, { status: "refused", cause: "The agent is killed.", nextStep }),
      outcome: "killed",
    };
  }
  if (inbox.backlog.isOverfull) return reject(parts, source, overfull());
  if (!profile.isActive) return refuse(parts, verified, arrival);
  if (parts.ownWorkIds.hasAny(envelope.marks))
    return { ...from, ...keep(parts, arrival, OWN_WORK), outcome: "own_work" };
  if (verdict.action === "run" && !envelope.incident?.facts?.isResolved) {
    const full = inbox.backlog.whyFull("queued");
    if (full) return reject(parts, source, full);
  }
  const placed = profile.config.incidents && placeInIncident(parts, verified, arrival);
  if (placed) return { ...from, ...placed };
  if (verdict.action !== "run") {
    const { cause, nextStep, problem, reason } = verdict.action === "resolve" ? verdict.otherwise : verdict;
    const error = problem && failureOf(problem);
    const kept = keep(parts, arrival, { status: "filtered", cause, nextStep, error });
    // Nobody chose to drop this one, and it may be an alert.
    if (error) parts.notices.raise(error, kept.eventId);
    return { ...from, ...kept, outcome: "filtered", reason };
  }
  const event = verdict.coalesce
    ? coalesce(parts, arrival, verdict.coalesce)
    : events.accept(arrival, "queued");
  return { ...from, ...receiptOf(event) };
}
