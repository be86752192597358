import type { Vendor } from "./vendor.ts";

export const openai: Vendor = {
  name: "openai",
  // Recent models refuse tools together with reasoning on chat completions.
  protocol: "responses",
  baseUrl: "https://api.openai.com/v1",
  keyVariable: "OPENAI_API_KEY",
  defaultModel: "gpt-6.1-sol",
  catalogueId: "openai",
};
