import { PERIODS } from "../../src/wording/figures.ts";
import { SCORE_DAYS, scoreText } from "../../src/wording/incidents.ts";
import { waitingText } from "../../src/wording/waiting.ts";
import { type AgentDetail, type AgentSummary, fetchAgent, fetchAllAgents } from "../client/agents.ts";
import type { ApiClient } from "../client/api.ts";
import { command } from "../frame/command.ts";
import { unlessForbidden } from "../frame/errors.ts";
import { agentArgument } from "../frame/values.ts";
import { listed, localTime, oneLine, state } from "../output/format.ts";
import { type Line, warning } from "../output/print.ts";
import { fields, table } from "../output/table.ts";
import { bold } from "../output/text.ts";
import { inactiveWarning, lastEvent, NO_AGENTS, spend, webhookLines } from "../views/agent.ts";
import { missingCredentialsWarning } from "../views/credential.ts";
import { destination, unheardAgents, unsentNotices } from "../views/notices.ts";

export default command({
  summary: "Show each agent's state, work and spend",
  details: "With an agent, it also shows that agent's webhook URLs and schedules.",
  arguments: { agent: { ...agentArgument, optional: true } },
  examples: [
    "zombiectl status",
    "zombiectl status platform-ops",
    "zombiectl status --json | jq '.[] | {name, state, budget}'",
  ],
  async run({ agent }, session) {
    const workspace = await session.workspace();
    if (agent === undefined) {
      const [agents, approvals] = await Promise.all([
        fetchAllAgents(session.api, workspace),
        !session.json && approvalWarning(session.api, workspace),
      ]);
      return session.show(agents.map(asStatus), async () => [...(await overview(agents)), approvals]);
    }
    const detail = await fetchAgent(session.api, { ...workspace, zombie_id: agent });
    await session.show([asStatus(detail)], async () =>
      closeUp(detail, await approvalWarning(session.api, workspace, detail.id)),
    );
  },
});

const INCIDENT_COLUMNS = {
  incidents: ({ incidents }: AgentSummary) => `${incidents?.open ?? 0} open`,
  score: ({ incidents }: AgentSummary) => scoreText(incidents) ?? "unmarked",
};

function asStatus(agent: AgentSummary) {
  return { zombie_id: agent.id, state: agent.status, ...agent };
}

async function overview(agents: AgentSummary[]): Promise<Line[]> {
  const rows = await table(agents, NO_AGENTS, {
    name: (agent) => agent.name,
    state: (agent) => state(agent.status),
    events: (agent) => String(agent.events_processed),
    waiting: (agent) => String(agent.backlog),
    [PERIODS.daily.toLowerCase()]: ({ budget }) => spend(budget.daily_used_dollars, budget.daily_dollars),
    [PERIODS.monthly.toLowerCase()]: ({ budget }) =>
      spend(budget.monthly_used_dollars, budget.monthly_dollars),
    ...(agents.some(({ incidents }) => incidents) && INCIDENT_COLUMNS),
    "last event": lastEvent,
  });
  return [
    ...rows,
    ...agents.flatMap(troubleWarnings),
    ...agents.map(missingCredentialsWarning),
    ...noticeWarnings(agents),
  ];
}

async function closeUp(agent: AgentDetail, approvals: Line): Promise<Line[]> {
  const { budget, schedules, incidents } = agent;
  const score = scoreText(incidents);
  const facts = await fields({
    Name: bold(agent.name),
    Id: agent.id,
    State: state(agent.status),
    Events: `${agent.events_processed} finished, ${agent.backlog} waiting`,
    Incidents: incidents && `${incidents.open} open`,
    Score: score && `${score}, in the last ${SCORE_DAYS} days`,
    "Last event": lastEvent(agent),
    [PERIODS.daily]: spend(budget.daily_used_dollars, budget.daily_dollars),
    [PERIODS.monthly]: spend(budget.monthly_used_dollars, budget.monthly_dollars),
    Notices: destination(agent.notify),
  });
  const timetable = await table(schedules, undefined, {
    schedule: ({ schedule }) => schedule,
    zone: ({ timezone }) => timezone,
    next: ({ next_at }) => (next_at === null ? "never" : localTime(next_at)),
    message: ({ message }) => oneLine(message, 50),
  });
  return [
    ...facts,
    inactiveWarning(agent),
    ...troubleWarnings(agent),
    missingCredentialsWarning(agent),
    approvals,
    ...noticeWarnings([agent]),
    ...agent.webhooks.flatMap(webhookLines),
    schedules.length > 0 && "",
    ...timetable,
  ];
}

function troubleWarnings({ name, last_event, waiting }: AgentSummary): Line[] {
  const error = last_event?.denied_by ? undefined : last_event?.error;
  return [
    waiting && warning(`${name}: ${waitingText(waiting)}`),
    error && warning(`${name}: ${oneLine(error.message, 120)} Run \`zombiectl why ${name}\`.`),
  ];
}

/** A parked run is in no count and is not yet the last event, so its agent would look idle. */
async function approvalWarning(
  api: ApiClient,
  params: { workspace_id: string },
  zombie_id?: string,
): Promise<Line> {
  const page = await api
    .call("GET /v1/workspaces/{workspace_id}/approvals", { params, query: { zombie_id } })
    .catch(unlessForbidden);
  const names = [...new Set(page?.items.map(({ zombie_name }) => zombie_name))];
  return (
    names.length > 0 && warning(`Waiting for approval: ${listed(names)}. Run \`zombiectl approval list\`.`)
  );
}

function noticeWarnings(agents: AgentSummary[]): Line[] {
  return [...unsentNotices(agents), unheardAgents(agents)].map((text) => text && warning(text));
}
