import type { EventRow, EventStatus, ZombieStatus } from "../history/shapes.ts";
import { relativeTime } from "./format.ts";
import { type Tone, wayBack } from "./states.ts";

interface Agent {
  name: string;
  status: ZombieStatus;
  webhooks: {
    source: string;
    url: string;
    workspace_url?: string;
    credential: string;
    has_secret: boolean;
  }[];
  schedules: { schedule: string; next_at: number | null }[];
}

export interface Explanation {
  code?: string;
  cause?: string;
  next_step?: string;
}

export function explanationOf({ error, cause, next_step, event_id }: EventRow): Explanation {
  return {
    code: error?.code,
    cause: cause ?? error?.message,
    // Rows that release 0.1.0 wrote have this placeholder.
    next_step: (next_step ?? error?.hint)?.replace("<event>", event_id),
  };
}

export function storeSecretStep(credential: string): string {
  return (
    `Store it as "webhook_secret" with \`zombiectl credential add ${credential} --data=@-\`; ` +
    "if that credential exists, add --force, which keeps its other fields."
  );
}

/** Events that ended the same way for the same reason, or a fact about the agent that keeps events from it. */
export interface Finding extends Explanation {
  outcome:
    | EventStatus
    | "not_active"
    | "no_secret"
    | "nothing_arrived"
    | "routed"
    | "unwanted"
    | "held"
    | "lost";
  actor?: string;
  count: number;
  last_at?: number;
  last_event_id?: string;
  /** The incident of that event. */
  last_incident_id?: string;
}

export const HEADLINES: Record<Finding["outcome"], [tone: Exclude<Tone, "quiet">, words: string]> = {
  not_active: ["bad", "The agent runs nothing"],
  no_secret: ["bad", "No webhook secret"],
  nothing_arrived: ["warn", "Nothing arrived"],
  routed: ["good", "Passed to agents"],
  unwanted: ["warn", "No agent wanted it"],
  held: ["warn", "Acknowledged, and held for an agent"],
  lost: ["bad", "Acknowledged, but never taken"],
  received: ["good", "Accepted, and waiting or running"],
  awaiting_approval: ["warn", "Waiting for approval"],
  processed: ["good", "Ran to the end"],
  agent_error: ["bad", "Woke the agent, but failed"],
  gate_blocked: ["bad", "Accepted, but kept from running"],
  rejected: ["bad", "Arrived, but rejected"],
  refused: ["bad", "Genuine, but refused"],
  filtered: ["warn", "Filtered out"],
  duplicate: ["good", "Dropped as a duplicate"],
  coalesced: ["good", "Merged into one run"],
  ignored: ["good", "Answered without a run"],
};

/**
 * `events` are newest first; `truncated` says that the window holds older ones too. `missed` are the
 * deliveries to the workspace's URLs that did not reach the agent.
 */
export function diagnose(
  agent: Agent,
  events: EventRow[],
  { truncated, missed = [] }: { truncated: boolean; missed?: Finding[] },
): Finding[] {
  const silent = truncated
    ? []
    : silences(agent, events).filter(({ actor }) => !missed.some((each) => actor && each.actor === actor));
  return [...setupFaults(agent), ...silent, ...groupEvents(events), ...missed];
}

/** What keeps events from the agent, whatever is sent to it. */
export function setupFaults({ name, status, webhooks }: Agent): Finding[] {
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

function silences({ name, webhooks, schedules }: Agent, events: EventRow[]): Finding[] {
  const actors = new Set(events.map((event) => event.actor));
  const sources = [
    ...webhooks.map(({ source, url, workspace_url }) => ({
      actor: `webhook:${source}`,
      cause: "No request reached this agent's URL: the sender sent nothing, or sent it elsewhere.",
      next_step: `Read the sender's delivery log, and check that it posts to ${url}${workspace_url ? ` or ${workspace_url}` : ""}`,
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
    const latest = {
      last_at: event.updated_at,
      last_event_id: event_id,
      last_incident_id: event.incident_id,
    };
    const group = groups.get(key) ?? { outcome: status, actor, count: 0, ...latest, ...explanation };
    group.count += count;
    if (status === "awaiting_approval") group.next_step ??= "Run `zombiectl approval list`.";
    groups.set(key, group);
  }
  return [...groups.values()];
}
