import type { Vendor } from "./vendor.ts";

export const together: Vendor = {
  name: "together",
  aliases: ["together-ai", "togetherai"],
  protocol: "chat",
  baseUrl: "https://api.together.ai/v1",
  keyVariable: "TOGETHER_API_KEY",
  defaultModel: "meta-llama/Llama-3.3-70B-Instruct-Turbo",
  catalogueId: "together",
};
