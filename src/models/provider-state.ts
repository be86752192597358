import type { AssistantMessage } from "./types.ts";

/** What the protocols keep in `AssistantMessage.providerState`. */
export interface ProviderState {
  /** Chat completions: the reasoning fields, under the names that they came with. */
  fields?: { reasoning?: string; reasoning_content?: string; reasoning_details?: unknown[] };
  /** Chat completions: the `extra_content` of tool calls, by call id. Gemini signs its calls there. */
  extras?: Record<string, unknown>;
  /** The reply as it came, to be sent back as long as what `fingerprint` covers is unchanged. */
  verbatim?: { fingerprint: string; items: unknown[] };
  /** A bound on sealed reasoning, which is billed by the tokens it stands for and not by its size. */
  hiddenTokens?: number;
}

export function stateOf(message: AssistantMessage): ProviderState {
  return (message.providerState ?? {}) as ProviderState;
}
