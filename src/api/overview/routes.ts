import { and, eq, ne, sql } from "drizzle-orm";
import { deletedAgentDays, zombies } from "../../directory/tables.ts";
import { inWorkspace } from "../../fleet/zombies.ts";
import { listIncidents } from "../../history/incidents.ts";
import { OPEN_STATES } from "../../history/open-states.ts";
import { database } from "../../platform/database.ts";
import { inBrief } from "../incidents/views.ts";
import { route } from "../route.ts";
import { daysView, SUMMARY_COLUMNS, summaryFactsIn, summaryView } from "../zombies/views.ts";
import { listWorkspaceGrants, showOverview } from "./contract.ts";

const OPEN_INCIDENTS_SHOWN = 20;

export const overviewRoutes = [
  route(showOverview, async ({ env, workspace }) => {
    const db = database(env);
    const [[agents, deleted], facts, open] = await Promise.all([
      // In one batch, so that an agent which is deleted meanwhile is counted once.
      db.batch([
        db.select(SUMMARY_COLUMNS).from(zombies).where(inWorkspace(workspace.id)).orderBy(zombies.name),
        db.select().from(deletedAgentDays).where(eq(deletedAgentDays.workspaceId, workspace.id)),
      ]),
      summaryFactsIn(env, workspace),
      listIncidents(db, { workspaceId: workspace.id, states: OPEN_STATES, limit: OPEN_INCIDENTS_SHOWN }),
    ]);
    const days = daysView([...agents.map(({ activity }) => activity), ...deleted]);
    const grant_requests = agents
      .filter(({ status }) => status !== "killed")
      .flatMap(({ name, activity: { requests = [] } }) =>
        requests.map(({ service, reason, requestedAt }) => ({
          zombie_name: name,
          service,
          reason,
          requested_at: requestedAt,
        })),
      );
    return {
      agents: agents.map((agent) => summaryView(agent, facts)),
      days,
      open_incidents: open.map(inBrief),
      grant_requests,
    };
  }),

  route(listWorkspaceGrants, async ({ env, workspace }) => {
    const hasGrants = sql`coalesce(activity ->> '$.requests[0]', activity ->> '$.decisions[0]') is not null`;
    const agents = await database(env)
      .select({ name: zombies.name, activity: zombies.activity })
      .from(zombies)
      .where(and(inWorkspace(workspace.id), ne(zombies.status, "killed"), hasGrants));
    const items = agents.flatMap(({ name: zombie_name, activity: { requests = [], decisions = [] } }) => [
      ...requests.map(({ requestedAt: at, ...asked }) => ({
        zombie_name,
        ...asked,
        status: "pending" as const,
        at,
      })),
      ...decisions.map(({ isGranted, by, ...decided }) => ({
        zombie_name,
        ...decided,
        status: isGranted ? ("approved" as const) : ("revoked" as const),
        decided_by: by,
      })),
    ]);
    return { items: items.sort((a, b) => b.at - a.at) };
  }),
];
