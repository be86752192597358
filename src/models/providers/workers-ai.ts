import type { Vendor } from "./vendor.ts";

export const workersAi: Vendor = {
  name: "workers-ai",
  aliases: ["cloudflare", "workersai"],
  protocol: "chat",
  baseUrl: "https://api.cloudflare.com/client/v4/accounts/{account_id}/ai/v1",
  // Not CLOUDFLARE_API_TOKEN: that one deploys Workers, and must not be picked up by accident.
  keyVariable: "WORKERS_AI_API_KEY",
  defaultModel: "@cf/moonshotai/kimi-k2.6",
  catalogueId: "cloudflare",
};
