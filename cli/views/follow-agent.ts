import type { EventRow } from "../../src/history/shapes.ts";
import type { AgentPath } from "../client/agents.ts";
import { fetchEvent, fetchEvents, isFinished } from "../client/events.ts";
import { followFrames } from "../client/socket.ts";
import type { Session } from "../frame/session.ts";
import { print, printJson, printNote } from "../output/print.ts";
import { dim } from "../output/text.ts";
import { eventLines, eventTitle } from "./event.ts";
import { LiveRun } from "./live-run.ts";

/** Prints the last `limit` events, oldest first, then each new one as it happens, until interrupted. */
export async function followAgent(session: Session, agent: AgentPath, limit: number): Promise<void> {
  const { api } = session;
  const showFinished = (event: EventRow) => session.show(event, () => eventLines(event, { brief: true }));

  const { time: startedAt } = await api.anonymous.call("GET /healthz", {});
  const past = (await fetchEvents(api, agent, { limit })).items.filter(isFinished).reverse();
  for (const event of past) await showFinished(event);
  if (process.stderr.isTTY) printNote(dim(`Following ${agent.zombie_id}. Ctrl-C stops.`));

  // A new connection starts with recent frames, which are mostly of events that are over.
  const over = new Set(past.map((event) => event.event_id));
  const running = new Map<string, { first: EventRow; view: LiveRun }>();
  let onScreen: string | undefined;

  for await (const frame of followFrames(api, agent)) {
    if (frame.kind === "heartbeat" || over.has(frame.event_id)) continue;
    const id = frame.event_id;
    const run = running.get(id) ?? { first: await fetchEvent(api, agent, id), view: new LiveRun(print) };
    if (isFinished(run.first)) {
      over.add(id);
      if (run.first.updated_at < startedAt) continue;
      await showFinished(run.first);
      onScreen = id;
      continue;
    }
    running.set(id, run);
    if (!session.json) {
      if (onScreen !== id) print(eventTitle(run.first));
      onScreen = id;
      run.view.show(frame);
    }
    if (frame.kind !== "event_complete") continue;
    running.delete(id);
    const event = await fetchEvent(api, agent, id);
    if (session.json) printJson(event);
    else run.view.finish(event);
  }
}
