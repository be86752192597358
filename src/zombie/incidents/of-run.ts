import { DEFAULT_MESSAGE } from "../../schedules/contract.ts";
import { clip } from "../../text/clip.ts";
import type { IncidentFacts } from "../../webhooks/incident.ts";
import { oneLine } from "../../wording/format.ts";
import type { InboxEvent, Outcome } from "../events/event.ts";
import { isSteer, kindOf, messageOf, rootIdOf } from "../events/origin.ts";
import { halt, type Run, SetAside } from "../run/context.ts";
import { join, joinedLink } from "./join.ts";
import { resolve, tellOfOutage } from "./states.ts";

const TITLE_CHARS = 150;

/** Whether the run is part of an incident, or in a dry run would be. */
export function isOfIncident({ config, event }: Pick<Run, "config" | "event">): boolean {
  return event.envelope.incident?.id !== undefined || (config.incidents !== undefined && !isSteer(event));
}

/** A person waits for its answer. */
export function isQuestion(event: InboxEvent): boolean {
  return isSteer(event) || event.envelope.incident?.question?.mentionsApp === true;
}

/** A scheduled check with `only_if` is like an alert, so its runs share one incident. */
function checkKeyOf({ config, event }: Run): string | undefined {
  const { actor } = event.envelope;
  const isCheck = config.triggers.some(
    (trigger) => trigger.type === "cron" && trigger.onlyIf && `cron:${trigger.schedule}` === actor,
  );
  return isCheck ? `${actor}:${clip(messageOf(event), 100)}` : undefined;
}

function titleOf({ event, config }: Run): string {
  const { actor, name } = event.envelope;
  if (kindOf(event) !== "cron") return `${actor}${name ? `: ${name}` : ""}`;
  const message = messageOf(event);
  return message === DEFAULT_MESSAGE ? `Scheduled run of ${config.name}` : message;
}

/**
 * Joins an incident, for an event that did not at its arrival: a scheduled run, a hand-off or a replay.
 * Returns an outcome if that leaves nothing for a model to do.
 */
export function joinLate(run: Run): Outcome | undefined {
  const { parts, event, dryRun } = run;
  const { actor, incident: link } = event.envelope;
  if (dryRun || link?.id || !isOfIncident(run)) return undefined;
  const own: IncidentFacts = {
    key: checkKeyOf(run) ?? `own:${rootIdOf(event)}`,
    title: oneLine(titleOf(run), TITLE_CHARS),
    isResolved: false,
  };
  const { incident, outcome } = join(
    parts,
    actor,
    { ...link, facts: link?.facts ?? own },
    { arrivedAt: event.createdAt, recoveries: new Map() },
  );
  if (!incident) return outcome;
  parts.events.link(event, { incident: joinedLink(incident, link), lane: incident.key });
  const isLaneTaken = parts.inbox.inLane(incident.key, ["running"]).length > 1;
  return outcome ?? (isLaneTaken ? halt(run, new SetAside("next invocation")) : undefined);
}

/** A scheduled check that finds nothing resolves the incident of its earlier runs. */
export function resolveCheck(run: Run): void {
  const { parts, event, dryRun } = run;
  const key = dryRun ? undefined : checkKeyOf(run);
  const incident = key ? parts.incidents.withKey(key) : undefined;
  if (incident) resolve(parts, incident, event.envelope.actor);
}

/** A run waits for its provider. If a person waits for it too, their thread is told. */
export function tellOfWait({ parts, event }: Run): void {
  const incident = parts.incidents.find(event.envelope.incident?.id);
  if (!incident) return;
  const isAsked = [event, ...parts.inbox.inLane(incident.key, ["urgent"])].some(isQuestion);
  if (isAsked) tellOfOutage(parts, incident);
}
