import type { Vendor } from "./vendor.ts";

export const moonshot: Vendor = {
  name: "moonshot",
  aliases: ["moonshotai"],
  protocol: "chat",
  baseUrl: "https://api.moonshot.ai/v1",
  keyVariable: "MOONSHOT_API_KEY",
  defaultModel: "kimi-k2.6",
  catalogueId: "moonshotai",
  chat: { reasoningField: "reasoning_content", requiresReasoning: true },
};
