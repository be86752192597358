import { Problem } from "../../errors/problem.ts";
import type { Recording } from "../../history/recording.ts";
import { parseJson } from "../../text/json.ts";
import type { InboxEvent } from "../events/event.ts";
import type { Inbox } from "../events/inbox.ts";
import type { Entry, Journal } from "../events/journal.ts";
import type { Journals } from "../events/journals.ts";
import { NO_PAYLOAD_HINT } from "../events/payload.ts";

/** A recording crosses RPC, whose messages hold 32 MiB. */
const MAX_CHARS = 8_000_000;

export interface RecordParts {
  inbox: Inbox;
  journals: Journals;
}

function storedEvent({ inbox }: RecordParts, eventId: string): InboxEvent {
  const event = inbox.find(eventId);
  if (!event?.request) {
    throw new Problem("UZ-ZMB-012", `The agent holds no payload for event ${eventId}.`, {
      hint: NO_PAYLOAD_HINT,
    });
  }
  if (event.isCounter) {
    throw new Problem(
      "UZ-ZMB-015",
      `Event ${eventId} only counts ${event.outcome?.status} deliveries, whose bodies are not kept.`,
    );
  }
  if (!event.outcome)
    throw new Problem("UZ-ZMB-015", `Event ${eventId} has not finished.`, {
      hint: "Wait for it, or decide its approval.",
    });
  return event;
}

/** The calls that reached the outside. A dry run reached nothing, so it passes on the recording that it was given. */
function callsIn(entries: Entry[]): Recording["calls"] {
  const inherited = entries.flatMap((entry) => (entry.kind === "recorded" ? [entry.call] : []));
  if (inherited.length > 0) return inherited;
  return entries.flatMap((entry) =>
    entry.kind === "tool" && (entry.status === "ok" || entry.status === "error")
      ? [{ name: entry.name, arguments: entry.args, result: entry.text, error: entry.failure }]
      : [],
  );
}

/** A finished event with its continuations, as a recording. All of it was redacted before it was stored. */
export function recordingOf(
  parts: RecordParts,
  eventId: string,
): { root: InboxEvent; recording: Recording; journals: Journal[] } {
  const event = storedEvent(parts, eventId);
  const events = parts.inbox.withContinuations(event);
  const [root = event] = events;
  const { type, actor, name, headers, replay } = root.envelope;
  if (type === "continuation")
    throw new Problem("UZ-ZMB-012", "The event that began this work is no longer held.");
  if (parts.journals.sizeOf(events) > MAX_CHARS)
    throw new Problem("UZ-ZMB-015", "This run's trail is larger than the 8 MB that a recording may hold.");

  const journals = events.map((each) => parts.journals.of(each));
  const entries = journals.flatMap((journal) => journal.current.map(({ entry }) => entry));
  const payloads = parts.inbox.payloadsOf(root.seq).map((payload) => parseJson(payload));
  const servers = journals[0]?.facts("mcp:") ?? {};
  const mcp_tools = Object.keys(servers).length > 0 ? (servers as Recording["mcp_tools"]) : undefined;
  return {
    root,
    recording: {
      event: { type, actor, name, received_at: replay?.receivedAt ?? root.createdAt, headers, payloads },
      calls: callsIn(entries),
      mcp_tools,
    },
    journals,
  };
}
