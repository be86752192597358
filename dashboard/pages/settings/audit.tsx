import type { VNode } from "preact";
import { api } from "../../api.ts";
import { usePages } from "../../hooks/use-pages.ts";
import { Load, More, Page } from "../../parts/page.tsx";
import { Table } from "../../parts/table.tsx";
import { Time } from "../../parts/time.tsx";
import { useWorkspace } from "../../shell/workspace.ts";

/** Without the part of the path that every route of its kind shares. */
const shortRoute = (route: string): string =>
  route.replace(/\/v1(\/workspaces\/\{workspace_id\}(?=\/)|\/tenants\/me)?/, "");

function detailsText(details: Record<string, unknown>): string {
  return Object.entries(details)
    .filter(([name]) => name !== "workspace_id" && !(name === "zombie_id" && details.agent))
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(" · ");
}

export function AuditLog(): VNode {
  const { personOf } = useWorkspace();
  const log = usePages(
    (cursor) => api("GET /v1/tenants/me/audit", { query: { cursor } }),
    ({ request_id }) => request_id,
  );
  return (
    <Page title="Audit log" lead="Who changed what, in every workspace. It never holds a secret.">
      <Load of={log}>
        {(entries) => (
          <Table
            rows={entries}
            keyOf={({ request_id }) => request_id}
            empty="Nothing has been changed yet."
            columns={{
              Change: ({ route, details }) => (
                <>
                  <code>{shortRoute(route)}</code>
                  <p class="soft small">{detailsText(details)}</p>
                </>
              ),
              By: ({ actor }) => <span title={actor}>{personOf(actor)}</span>,
              Outcome: ({ error_code }) => (
                <span class={`state ${error_code ? "bad" : "good"}`}>{error_code ?? "Done"}</span>
              ),
              When: ({ at }) => <Time at={at} />,
            }}
          />
        )}
      </Load>
      <More of={log} />
    </Page>
  );
}
