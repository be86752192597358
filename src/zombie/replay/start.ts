import type { AgentConfig } from "../../bundle/config.ts";
import { Problem } from "../../errors/problem.ts";
import type { Recording } from "../../history/recording.ts";
import { judge } from "../../webhooks/judge.ts";
import { compactOf } from "../../webhooks/screen.ts";
import { type Envelope, Stage } from "../event.ts";
import { partOf } from "../intake/coalesce.ts";
import { texts } from "../intake/delivery.ts";
import { checkMove } from "../states.ts";
import { Journal } from "../store/journal.ts";
import type { Zombie } from "../zombie.ts";
import { recordingOf } from "./record.ts";

const MOST_DRY_RUNS_WAITING = 20;

export interface ReplayRequest {
  /** A past event's id, or a recording from elsewhere. */
  source: string | Recording;
  live: boolean;
  /** Files to try in place of the installed ones, for a dry run. */
  draft?: AgentConfig;
}

/** Whether the triggers would have let the event through. A replay runs either way. */
export interface Wakes {
  wakes: boolean;
  cause?: string;
}

async function wouldWake(
  { triggers }: AgentConfig,
  { type, actor, headers = {}, payloads }: Recording["event"],
): Promise<Wakes> {
  if (type !== "webhook") return { wakes: true };
  const webhooks = triggers.filter((trigger) => trigger.type === "webhook");
  const verdict = await judge({
    source: actor.slice("webhook:".length),
    triggers: webhooks,
    headers,
    payload: payloads[0],
  });
  return verdict.action === "run" ? { wakes: true } : { wakes: false, cause: verdict.cause };
}

/** A dry run changes nothing, so it may also run while its agent is stopped, and goes first. */
function stageFor({ profile, inbox }: Zombie, live: boolean): Stage {
  checkMove(profile.config.name, profile.status);
  const full = live ? inbox.whyFull(Stage.urgent) : undefined;
  if (full) throw full;
  if (!live && inbox.count(Stage.running) > MOST_DRY_RUNS_WAITING) {
    throw new Problem("UZ-ZMB-013", `The agent already has ${MOST_DRY_RUNS_WAITING} dry runs waiting.`, {
      retryAfterSeconds: 10,
    });
  }
  return live ? Stage.urgent : Stage.running;
}

/** Queues an event again, as a new event that names the old one. */
export async function startReplay(
  zombie: Zombie,
  { source, live, draft }: ReplayRequest,
): Promise<Wakes & { eventId: string }> {
  const { root, recording } =
    typeof source === "string" ? recordingOf(zombie, source) : { root: undefined, recording: source };
  const wakes = await wouldWake(draft ?? zombie.profile.config, recording.event);
  const { redactor } = await zombie.keyring();
  const { payloads, ...about } = recording.event;
  const redacted = <Value>(value: Value): Value => JSON.parse(redactor.text(JSON.stringify(value)));

  const replay = {
    of: root?.id,
    isDry: !live,
    draft,
    resultsOf: live ? undefined : (root?.envelope.replay?.resultsOf ?? root?.id),
  };
  const envelope: Envelope = { ...redacted(about), lineage: root?.envelope.lineage, replay };
  const [first, ...parts] = payloads.map((payload) => {
    const delivery = { source: about.actor.slice("webhook:".length), headers: about.headers ?? {}, payload };
    return texts(
      JSON.stringify(payload),
      about.type === "webhook" ? compactOf(delivery, root?.createdAt ?? Date.now()) : payload,
      redactor,
    );
  });
  const event = zombie.inbox.add({ envelope, request: "{}", ...first }, { stage: stageFor(zombie, live) });
  for (const part of parts)
    zombie.inbox.add(
      { envelope: { ...envelope, replay: { ...replay, draft: undefined } }, ...part },
      partOf(event),
    );
  if (!live) {
    const journal = new Journal(zombie.sql, event.seq);
    for (const [index, call] of recording.calls.entries())
      journal.put(`recorded:${index}`, { kind: "recorded", call: redacted(call) });
    for (const [server, value] of Object.entries(recording.mcp_tools ?? {}))
      journal.put(`mcp:${server}`, { kind: "fact", value });
  }
  zombie.dispatcher.hurry();
  return { ...wakes, eventId: event.id };
}
