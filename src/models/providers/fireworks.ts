import type { Vendor } from "./vendor.ts";

export const fireworks: Vendor = {
  name: "fireworks",
  protocol: "chat",
  baseUrl: "https://api.fireworks.ai/inference/v1",
  keyVariable: "FIREWORKS_API_KEY",
  defaultModel: "accounts/fireworks/models/kimi-k2.6",
  catalogueId: "fireworks",
  listings: {
    "accounts/fireworks/models/kimi-k2.6": {
      price: { input: 950_000_000, cachedInput: 100_000_000, cacheWrite: 950_000_000, output: 4_000_000_000 },
      contextTokens: 256_000,
    },
    "accounts/fireworks/models/kimi-k2p6": { contextTokens: 256_000 },
  },
  notFoundHint:
    "Check the model's name. Fireworks writes a version's dot as p: accounts/fireworks/models/kimi-k2p6.",
  chat: { reasoningField: "reasoning_content" },
};
