import type { Nanos } from "../billing/money.ts";

/** The deployment's settings that choose the platform's model. */
export interface ModelSettings {
  FIREWORKS_API_KEY?: string;
}

/** Nanodollars per million tokens. */
export interface Price {
  input: Nanos;
  cachedInput: Nanos;
  cacheWrite: Nanos;
  output: Nanos;
}

/** Everything needed to call one model. Plain JSON, so that a run can seal it and keep it. */
export interface Provider {
  name: string;
  baseUrl: string;
  apiKey: string;
  model: string;
  contextTokens: number;
  price: Price;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text exactly as the model wrote it; it may be malformed. */
  arguments: string;
}

export interface AssistantMessage {
  role: "assistant";
  text: string;
  toolCalls: ToolCall[];
  /** Reasoning and the like that the provider wants back unchanged. Plain JSON. */
  providerState?: unknown;
}

export type Message =
  | { role: "user"; text: string }
  | AssistantMessage
  | { role: "tool"; callId: string; text: string; isError: boolean };

export interface ToolSpec {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export interface Prompt {
  system: string;
  messages: Message[];
  tools: ToolSpec[];
}

/** `input` counts every prompt token, including those read from and written to the cache. */
export interface Usage {
  input: number;
  cachedInput: number;
  cacheWrite: number;
  output: number;
}

export interface Reply {
  message: AssistantMessage;
  /** Absent when the provider reported none. */
  usage?: Usage;
  /** The output cap cut the reply short. Its tool calls must not run. */
  truncated: boolean;
}

export interface CallOptions {
  maxOutputTokens: number;
  signal: AbortSignal;
  onText(text: string): void;
}
