import type { VNode } from "preact";
import { formatDollars } from "../../src/billing/money.ts";
import type { EventRow } from "../../src/history/shapes.ts";
import { explanationOf } from "../../src/wording/findings.ts";
import { duration, oneLine, unmarked } from "../../src/wording/format.ts";
import { Link } from "../router.tsx";
import { useWorkspace } from "../shell/workspace.ts";
import { State } from "./state.tsx";
import { Time } from "./time.tsx";
import { parsedOrText } from "./values.tsx";

export function messageOf({ request_json }: EventRow): string {
  return String(Object(parsedOrText(request_json)).message ?? "");
}

/** What woke the agent, or tried to. */
export function titleOf(event: EventRow): string {
  const { event_type, event_name, actor, replay } = event;
  const source = actor.slice(actor.indexOf(":") + 1);
  const titles = {
    chat: `“${oneLine(messageOf(event), 70)}”`,
    webhook: `${source} ${event_name ?? "delivery"}`,
    cron: `Schedule ${source}`,
    chain: `Handed over by ${source}`,
    continuation: "Continuation",
  };
  return (replay ? (replay.dry_run ? "Dry run of " : "Replay of ") : "") + titles[event_type];
}

function gistOf(event: EventRow): string {
  const reply = unmarked(event.response_text?.slice(0, 400) ?? "");
  return oneLine((explanationOf(event).cause ?? reply).replaceAll("`", ""), 200);
}

interface Props {
  events: EventRow[];
  nameOf(agentId: string): string;
  showsAgent?: boolean;
}

export function EventList({ events, nameOf, showsAgent }: Props): VNode {
  const { pathTo } = useWorkspace();
  return (
    <ol class="panel list" aria-label="Events">
      {events.map((event) => (
        <li key={event.zombie_id + event.event_id}>
          <Link class="event" href={pathTo(nameOf(event.zombie_id), event.event_id)}>
            <State of={event.status} />
            <span class="what">
              <span class="clipped">
                {showsAgent && <strong>{nameOf(event.zombie_id)} </strong>}
                {titleOf(event)}
                {event.count && <span class="soft"> ×{event.count}</span>}
              </span>
              <span class="clipped soft small">{gistOf(event)}</span>
            </span>
            <span class="cost soft small">
              {event.wall_ms !== null && `${duration(event.wall_ms)} · ${formatDollars(event.cost_nanos)}`}
            </span>
            <span class="when soft small">
              <Time at={event.created_at} />
            </span>
          </Link>
        </li>
      ))}
    </ol>
  );
}
