// What the benchmark and every system under test agree on. It imports nothing, so that Workers can use it.
export const WEBHOOK_SECRET = "the-benchmark's-webhook-secret";
export const MODEL_HOST = "model.bench.test";
export const MODEL_URL = `https://${MODEL_HOST}/v1`;
export const TOOL_HOST = "tool.bench.test";
export const INSTRUCTIONS = "Check the status page, and report.";

/** What a system's own storage says of the deliveries that it accepted. */
export interface Records {
  stored: number;
  completed: number;
}
