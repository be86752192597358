import { spentIn } from "../../billing/ledger.ts";
import { toDollars } from "../../billing/money.ts";
import type { AgentConfig } from "../../bundle/config.ts";
import { skillNames } from "../../bundle/operations.ts";
import { DAYS_KEPT } from "../../directory/summary.ts";
import { zombies } from "../../directory/tables.ts";
import { troublesOf } from "../../directory/troubles.ts";
import { type CredentialUse, credentialUseIn } from "../../fleet/credential-use.ts";
import type { Installed } from "../../fleet/install.ts";
import type { Workspace } from "../../fleet/workspaces.ts";
import type { ZombieRecord } from "../../fleet/zombies.ts";
import type { Standing } from "../../history/incident-shapes.ts";
import { standingsIn } from "../../history/track-record.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { latestDates } from "../../time/days.ts";
import { listCredentials } from "../../vault/credentials.ts";
import { senderFor } from "../../webhooks/senders/index.ts";
import { usesWorkspaceUrl, workspaceUrl } from "../../webhooks/workspace-url.ts";
import type { Profile } from "../../zombie/config/profile.ts";
import { capInDollars, capsView } from "../billing/views.ts";
import type { ResponseOf } from "../operation.ts";
import type { installZombie, listZombies, showZombie } from "./contract.ts";

type DetailView = ResponseOf<typeof showZombie>;
type InstalledView = ResponseOf<typeof installZombie>;

/** What summaries need beyond each agent's own row. It is read once for a whole workspace. */
interface SummaryFacts {
  use: CredentialUse;
  standings: Map<string, Standing>;
}

export async function summaryFactsIn(env: Env, workspace: Workspace): Promise<SummaryFacts> {
  const [use, standings] = await Promise.all([
    credentialUseIn(env, workspace),
    standingsIn(database(env), workspace.id),
  ]);
  return { use, standings };
}

/** What a summary reads of an agent's row. */
export const SUMMARY_COLUMNS = {
  id: zombies.id,
  name: zombies.name,
  status: zombies.status,
  outline: zombies.outline,
  activity: zombies.activity,
  uses: zombies.uses,
  createdAt: zombies.createdAt,
  updatedAt: zombies.updatedAt,
};

export function summaryView(
  agent: Pick<ZombieRecord, keyof typeof SUMMARY_COLUMNS>,
  { use, standings }: SummaryFacts,
): ResponseOf<typeof listZombies>["items"][number] {
  const { id, name, status, createdAt, updatedAt, outline, activity } = agent;
  const spent = spentIn(activity.ledger, Date.now());
  return {
    id,
    name,
    status,
    created_at: createdAt,
    updated_at: updatedAt,
    triggers: outline.triggers,
    version: outline.version,
    notify: outline.notify ?? null,
    notice_failure: outline.notify && activity.noticeFailure,
    missing_credentials: use.missingFor(agent),
    open_failures: troublesOf(activity).reduce((sum, { count }) => sum + count, 0),
    events_processed: activity.processed,
    backlog: activity.backlog,
    incidents: standings.get(id),
    waiting: activity.waiting,
    last_event: activity.last,
    budget_used_dollars: toDollars(spent.monthly),
    budget: {
      ...capsView(outline.budget, spent),
      daily_dollars: toDollars(outline.budget.daily),
      run_dollars: capInDollars(outline.budget.run),
    },
  };
}

/** The recent days of these agents, added up. */
export function daysView(agents: Pick<ZombieRecord["activity"], "days">[]): DetailView["days"] {
  const days = new Map(
    latestDates(DAYS_KEPT).map((date) => [date, { date, runs: 0, failures: 0, cost_nanos: 0 }]),
  );
  for (const { date, runs, failures, nanos } of agents.flatMap((agent) => agent.days)) {
    const day = days.get(date);
    if (!day) continue;
    day.runs += runs;
    day.failures += failures;
    day.cost_nanos += nanos;
  }
  return [...days.values()];
}

export function permissionsView(config: AgentConfig): DetailView["permissions"] {
  const { tools, credentials, allowedHosts, mcp, chain, limits, gates } = config;
  return {
    skills: skillNames(config),
    tools,
    credentials,
    hosts: allowedHosts,
    mcp_servers: mcp.map(({ name }) => name),
    chain,
    limits,
    gates: gates.rules.map(({ line: _, ...rule }) => rule),
  };
}

/** One for each source, however many triggers share it. */
export async function webhooksView(
  env: Env,
  origin: string,
  { id, workspaceId, config }: Profile,
): Promise<InstalledView["webhooks"]> {
  const credentials = await listCredentials(env, workspaceId);
  const shared = config.triggers.filter(usesWorkspaceUrl).map(({ source }) => source);
  return config.triggers
    .filter((trigger) => trigger.type === "webhook")
    .filter(({ source }, index, all) => all.findIndex((other) => other.source === source) === index)
    .map((trigger) => ({
      source: trigger.source,
      url: `${origin}/v1/webhooks/${id}/${trigger.source}`,
      workspace_url: shared.includes(trigger.source)
        ? workspaceUrl(origin, workspaceId, trigger.source)
        : undefined,
      credential: trigger.credential,
      has_secret: credentials.some(
        ({ name, fields }) => name === trigger.credential && fields.includes("webhook_secret"),
      ),
      setup: senderFor(trigger).setup,
    }));
}

export async function installedView(
  env: Env,
  origin: string,
  { profile, version, warnings }: Installed,
): Promise<InstalledView> {
  const webhooks = await webhooksView(env, origin, profile);
  return {
    zombie_id: profile.id,
    name: profile.config.name,
    status: profile.status,
    version: profile.version,
    changed: version !== undefined,
    widened: version?.widened ?? [],
    webhook_urls: Object.fromEntries(webhooks.map(({ source, url }) => [source, url])),
    webhooks,
    warnings,
  };
}
