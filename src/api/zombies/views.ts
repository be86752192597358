import { spentIn } from "../../billing/ledger.ts";
import { toDollars } from "../../billing/money.ts";
import type { Installed } from "../../fleet/install.ts";
import type { ZombieRecord } from "../../fleet/zombies.ts";
import type { Env } from "../../platform/env.ts";
import { listCredentials } from "../../vault/credentials.ts";
import { senderFor } from "../../webhooks/senders/index.ts";
import type { Profile } from "../../zombie/profile.ts";
import { capInDollars, capsView } from "../billing/views.ts";
import type { ResponseOf } from "../operation.ts";
import type { installZombie, listZombies } from "./contract.ts";

type InstalledView = ResponseOf<typeof installZombie>;

export function summaryView({
  id,
  name,
  status,
  createdAt,
  updatedAt,
  outline,
  activity,
}: ZombieRecord): ResponseOf<typeof listZombies>["items"][number] {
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
    events_processed: activity.processed,
    backlog: activity.backlog,
    last_event: activity.last,
    budget_used_dollars: toDollars(spent.monthly),
    budget: {
      ...capsView(outline.budget, spent),
      daily_dollars: toDollars(outline.budget.daily),
      run_dollars: capInDollars(outline.budget.run),
    },
  };
}

/** One for each source, however many triggers share it. */
export async function webhooksView(
  env: Env,
  origin: string,
  { id, workspaceId, config }: Profile,
): Promise<InstalledView["webhooks"]> {
  const credentials = await listCredentials(env, workspaceId);
  return config.triggers
    .filter((trigger) => trigger.type === "webhook")
    .filter(({ source }, index, all) => all.findIndex((other) => other.source === source) === index)
    .map((trigger) => ({
      source: trigger.source,
      url: `${origin}/v1/webhooks/${id}/${trigger.source}`,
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
