import { OpenAI } from "openai/client";
import type { ClientOptions } from "./protocol.ts";

export function openaiClient(options: ClientOptions): OpenAI {
  // Unless these are null, the SDK takes them from the deployment's variables and sends them to any host.
  return new OpenAI({ ...options, adminAPIKey: null, organization: null, project: null });
}
