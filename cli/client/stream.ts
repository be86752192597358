import type { EventRow, Frame, ZombieStatus } from "../../src/history/shapes.ts";
import { CliError } from "../frame/errors.ts";
import { wayBack } from "../views/agent.ts";
import { type AgentPath, fetchAgent } from "./agents.ts";
import type { ApiClient } from "./api.ts";
import { fetchEvent, fetchEvents, isFinished } from "./events.ts";
import { followFrames } from "./socket.ts";

/** Passes on an event's frames, then those of its continuations, and gives the history row of the last. */
export async function streamRun(
  api: ApiClient,
  agent: AgentPath,
  eventId: string,
  onFrame: (frame: Frame) => void,
): Promise<EventRow> {
  const continuedBy = await streamEvent(api, agent, eventId, onFrame);
  return continuedBy ? streamRun(api, agent, continuedBy, onFrame) : fetchEvent(api, agent, eventId);
}

/** The event is kept, but there is no run to wait for. */
export function notRunning(agent: AgentPath, status: ZombieStatus, eventId: string): CliError {
  const name = agent.zombie_id;
  const fate = status === "killed" ? "will never run" : "is kept, and runs when the agent resumes";
  return new CliError("AGENT_NOT_ACTIVE", `${name} is ${status}: event ${eventId} ${fate}.`, {
    hint: wayBack(name, status),
    extra: { event_id: eventId, state: status },
  });
}

async function streamEvent(
  api: ApiClient,
  agent: AgentPath,
  eventId: string,
  onFrame: (frame: Frame) => void,
): Promise<string | undefined> {
  let hasStarted = false;
  let isQuiet = false;
  for await (const frame of followFrames(api, agent, eventId)) {
    if (frame.kind !== "heartbeat") {
      if (frame.event_id !== eventId) continue;
      hasStarted = true;
      isQuiet = false;
      onFrame(frame);
      if (frame.kind === "event_complete") return frame.continued_by;
    } else if (!isQuiet) {
      isQuiet = true;
    } else if (isFinished(await fetchEvent(api, agent, eventId))) {
      // It ended while we were disconnected, and a restart lost its frames. History has the facts.
      const { items } = await fetchEvents(api, agent, { actor: "continuation:*" });
      return items.find((event) => event.resumes_event_id === eventId)?.event_id;
    } else if (!hasStarted) {
      const { status } = await fetchAgent(api, agent);
      if (status !== "active") throw notRunning(agent, status, eventId);
    }
  }
}
