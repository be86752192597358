import { call } from "./client.ts";
import { newSecret } from "./secrets.ts";

/** Two calls that each use their whole output. Caps cover this share of the work, so that every one is reached. */
const DOLLARS_PER_RUN = 0.07;
const SHARE_AFFORDED = 0.7;
const STARTER_DOLLARS = 5;
const NO_LIMIT = 1000;

export function bundleOf({ name, dailyDollars }, edition = 0) {
  return {
    source_markdown: `You are ${name}, edition ${edition}.`,
    trigger_markdown: `---
name: ${name}
x-usezombie:
  triggers: [{ type: webhook, source: github, credential_name: hook, events: [push] }]
  tools: [http_request]
  skills: [slack]
  credentials: [svc, slack]
  network: { allow: [svc.test, slack.com, elsewhere.test] }
  budget: { daily_dollars: ${dailyDollars} }
---
`,
  };
}

export const newServiceToken = () => ({ token: `${newSecret()}svc`, host: "svc.test" });

async function enrol(platform, index) {
  const account = { email: `tenant-${index}@example.com`, password: "correct horse battery" };
  const { user_id, tenant_id, workspace_id } = await (index === 0
    ? call(platform, undefined, "POST", "/v1/setup", {
        ...account,
        setup_secret: platform.secrets.SETUP_SECRET,
      })
    : call(platform, undefined, "POST", "/v1/signup", account));
  return { userId: user_id, tenantId: tenant_id, workspaceId: workspace_id, hookSecret: newSecret() };
}

/**
 * Three tenants, each of which runs out of something: the postpaid owner's agents out of their own
 * budgets (every second one), the next out of its workspace's cap, and the last out of its wallet.
 */
export async function installFleet(platform, { names, deliveries, slackToken }) {
  const tenants = [];
  for (let index = 0; index < 3; index += 1) {
    const tenant = await enrol(platform, index);
    const credentials = {
      hook: { webhook_secret: tenant.hookSecret },
      svc: newServiceToken(),
      slack: { bot_token: slackToken },
      pager: { url: "https://pager.test/notices" },
    };
    for (const [name, data] of Object.entries(credentials))
      await call(platform, tenant, "POST", "~/credentials", { name, data });
    await call(platform, tenant, "PATCH", "~", { notify: { webhook: "pager" } });
    tenants.push(tenant);
  }

  const [owner, capped, poor] = tenants;
  const afforded = (runs) => Number((runs * DOLLARS_PER_RUN * SHARE_AFFORDED).toFixed(2));
  const credit = ({ tenantId }, dollars) =>
    call(platform, owner, "POST", `/v1/tenants/${tenantId}/billing/credits`, { dollars });
  capped.capDollars = afforded(deliveries / 3);
  await call(platform, capped, "PATCH", "~", { daily_dollars: capped.capDollars });
  await credit(capped, NO_LIMIT);
  const topUp = Math.max(0.01, afforded(deliveries / 3) - STARTER_DOLLARS);
  poor.capDollars = STARTER_DOLLARS + topUp;
  await credit(poor, topUp);

  const agents = [];
  for (const [index, name] of names.entries()) {
    const dailyDollars = index % 6 === 0 ? afforded(deliveries / names.length) : NO_LIMIT;
    const agent = { name, dailyDollars, tenant: tenants[index % 3] };
    const { zombie_id } = await call(platform, agent.tenant, "POST", "~/zombies", bundleOf(agent));
    agents.push({ ...agent, id: zombie_id, path: `~/zombies/${zombie_id}` });
  }
  return { tenants, agents };
}
