import type { EventRow, EventStatus } from "../../src/history/shapes.ts";
import type { AgentDetail } from "../client/agents.ts";
import { plural, relativeTime } from "../output/format.ts";
import type { Line } from "../output/print.ts";
import { bold, dim, green, red, type Text, yellow } from "../output/text.ts";
import { storeSecretStep, wayBack } from "./agent.ts";
import { explanationLines, explanationOf, shortActor } from "./event.ts";

/** Events that ended the same way for the same reason, or a fact about the agent that keeps events from it. */
interface Finding {
  outcome: EventStatus | "not_active" | "no_secret" | "nothing_arrived";
  actor?: string;
  count: number;
  last_at?: number;
  last_event_id?: string;
  code?: string;
  cause?: string;
  next_step?: string;
}

const FINE = green("✓");
const NOTE = yellow("!");
const FAULT = red("✗");

const HEADLINES: Record<Finding["outcome"], [mark: Text, words: string]> = {
  not_active: [FAULT, "The agent runs nothing"],
  no_secret: [FAULT, "No webhook secret"],
  nothing_arrived: [NOTE, "Nothing arrived"],
  received: [FINE, "Accepted, and waiting or running"],
  awaiting_approval: [NOTE, "Waiting for approval"],
  processed: [FINE, "Ran to the end"],
  agent_error: [FAULT, "Woke the agent, but failed"],
  gate_blocked: [FAULT, "Accepted, but kept from running"],
  rejected: [FAULT, "Arrived, but rejected"],
  refused: [FAULT, "Genuine, but refused"],
  filtered: [NOTE, "Filtered out"],
  duplicate: [FINE, "Dropped as a duplicate"],
  coalesced: [FINE, "Merged into one run"],
  ignored: [FINE, "Answered without a run"],
};

/** `events` are newest first; `truncated` says that the window holds older ones too. */
export function diagnose(
  agent: AgentDetail,
  events: EventRow[],
  { truncated }: { truncated: boolean },
): Finding[] {
  return [...setupFaults(agent), ...(truncated ? [] : silences(agent, events)), ...groupEvents(events)];
}

export function findingLines(finding: Finding): Line[] {
  const { outcome, actor, count, last_at, last_event_id } = finding;
  const [mark, words] = HEADLINES[outcome];
  const facts = [
    actor && shortActor(actor),
    count > 0 && plural(count, "time"),
    last_at && `last ${relativeTime(last_at)}`,
  ];
  const summary = [...facts, last_event_id].filter(Boolean).join(" · ");
  return [[mark, " ", bold(words), summary && dim(`  ${summary}`)], ...explanationLines(finding)];
}

function setupFaults({ name, status, webhooks }: AgentDetail): Finding[] {
  const secretless = webhooks
    .filter((webhook) => !webhook.has_secret)
    .map<Finding>(({ source, credential }) => ({
      outcome: "no_secret",
      actor: `webhook:${source}`,
      count: 0,
      cause: `TRIGGER.md takes the secret from the credential "${credential}", which is missing or has none.`,
      next_step: `Compare the name with \`zombiectl credential list\`. ${storeSecretStep(credential)}`,
    }));
  if (status === "active") return secretless;
  const next_step = wayBack(name, status);
  return [{ outcome: "not_active", count: 0, cause: `It is ${status}.`, next_step }, ...secretless];
}

function silences({ name, webhooks, schedules }: AgentDetail, events: EventRow[]): Finding[] {
  const actors = new Set(events.map((event) => event.actor));
  const sources = [
    ...webhooks.map(({ source, url }) => ({
      actor: `webhook:${source}`,
      cause: "No request reached this agent's URL: the sender sent nothing, or sent it elsewhere.",
      next_step: `Read the sender's delivery log, and check that it posts to ${url}`,
    })),
    ...schedules.map(({ schedule, next_at }) => ({
      actor: `cron:${schedule}`,
      cause: `The schedule has not fired. Its next run: ${relativeTime(next_at)}.`,
    })),
  ];
  if (sources.length === 0 && events.length === 0) {
    const cause = "It has no webhook and no schedule, so only a message or another agent's chain wakes it.";
    return [{ outcome: "nothing_arrived", count: 0, cause, next_step: `Run \`zombiectl steer ${name}\`.` }];
  }
  return sources
    .filter(({ actor }) => !actors.has(actor))
    .map((source) => ({ outcome: "nothing_arrived", count: 0, ...source }));
}

function groupEvents(events: EventRow[]): Finding[] {
  const groups = new Map<string, Finding>();
  for (const event of events) {
    const { actor, status, event_id, count = 1 } = event;
    const explanation = explanationOf(event);
    // Most causes quote an id or an amount, and would each stand alone; a filter's names the line that matters.
    const key = JSON.stringify([actor, status, explanation.code, status === "filtered" && explanation.cause]);
    const latest = { last_at: event.updated_at, last_event_id: event_id };
    const group = groups.get(key) ?? { outcome: status, actor, count: 0, ...latest, ...explanation };
    group.count += count;
    if (status === "awaiting_approval") group.next_step ??= "Run `zombiectl approval list`.";
    groups.set(key, group);
  }
  return [...groups.values()];
}
