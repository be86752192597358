import type { Vendor } from "./vendor.ts";

export const anthropic: Vendor = {
  name: "anthropic",
  protocol: "anthropic",
  baseUrl: "https://api.anthropic.com",
  keyVariable: "ANTHROPIC_API_KEY",
  defaultModel: "claude-sonnet-5-5",
  catalogueId: "anthropic",
};
