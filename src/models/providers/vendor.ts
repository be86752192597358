import type { Price, ProtocolName, Provider } from "../types.ts";

/** What is known of a model. */
export interface Listing {
  price?: Price;
  contextTokens?: number;
}

/** Where a provider's chat completions differ from the common form. */
export interface ChatQuirks {
  outputCapField?: "max_completion_tokens";
  /** The one name under which it takes reasoning back. Others get the names that they sent. */
  reasoningField?: "reasoning" | "reasoning_content";
  /** It refuses a turn that has tool calls and no reasoning. */
  requiresReasoning?: boolean;
  /** It writes even the longest reply in seconds, so silence until the end is no sign of a stall. */
  isQuick?: boolean;
  extraBody?(provider: Provider): Record<string, unknown>;
}

/** A provider that we know by name. */
export interface Vendor {
  name: string;
  aliases?: string[];
  protocol: ProtocolName;
  /** `{account_id}` stands for the credential's field of that name. */
  baseUrl: string;
  keyVariable: `${string}_API_KEY`;
  defaultModel: string;
  /** Its id in the price package. */
  catalogueId: string;
  /** Fills the price package's gaps. A listing with a price is used without loading the package. */
  listings?: Record<string, Listing>;
  /** See `Price.maxMarkup`. */
  maxMarkup?: number;
  /** The next step after a 404, where its model names hold a trap. */
  notFoundHint?: string;
  chat?: ChatQuirks;
}
