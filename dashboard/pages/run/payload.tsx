import type { VNode } from "preact";
import type { EventRow } from "../../../src/history/shapes.ts";
import { api } from "../../api.ts";
import { useLoad } from "../../hooks/use-load.ts";
import { Load, Section } from "../../parts/page.tsx";
import { parsedOrText, Values, Verbatim } from "../../parts/values.tsx";
import type { AgentPath } from "../../shapes.ts";
import { Fold } from "./fold.tsx";
import { anchorOf, quotesFrom } from "./quotes.tsx";

interface Props {
  params: AgentPath & { event_id: string };
  event: EventRow;
}

export function Payload({ params, event }: Props): VNode {
  return (
    <Section title="Payload">
      <div class="panel list">
        <Fold id={anchorOf(null)} summary="What woke it" startsOpen={event.model_calls.length === 0}>
          <Values of={parsedOrText(event.request_json)} quotes={quotesFrom(event, null)} />
        </Fold>
        {event.event_type === "webhook" && (
          <Fold id="body" summary="The whole body, as it was delivered">
            <WholeBody params={params} event={event} />
          </Fold>
        )}
      </div>
    </Section>
  );
}

function WholeBody({ params, event }: Props): VNode {
  const recording = useLoad(() =>
    api("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events/{event_id}/recording", { params }),
  );
  return (
    <Load of={recording}>
      {({ event: { payloads } }) =>
        payloads.map((payload, at) => <Verbatim key={at} of={payload} quotes={quotesFrom(event, null)} />)
      }
    </Load>
  );
}
