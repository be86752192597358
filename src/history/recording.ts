import { z } from "zod";
import { failureSchema } from "./shapes.ts";

const recordedCallSchema = z.object({
  name: z.string().max(200),
  arguments: z.unknown(),
  /** Exactly what the model was given. */
  result: z.string().max(20_000).optional(),
  error: failureSchema.optional(),
});
export type RecordedCall = z.infer<typeof recordedCallSchema>;

/** What the outside world gave one event: enough to run it again without that world. */
export const recordingSchema = z.object({
  event: z.object({
    type: z.enum(["chat", "webhook", "cron", "chain"]),
    actor: z.string().max(200),
    name: z.string().max(200).optional(),
    /** For a webhook: the headers that say what it is. None of them is a signature. */
    headers: z.record(z.string(), z.string()).optional(),
    /** One for each delivery: more than one when they were coalesced. */
    payloads: z.array(z.unknown()).min(1).max(200),
  }),
  /** Only calls that were really made. */
  calls: z.array(recordedCallSchema).max(2000),
  /** The tools that each MCP server offered, by the server's name. */
  mcp_tools: z
    .record(
      z.string(),
      z.array(
        z.object({
          name: z.string(),
          description: z.string(),
          inputSchema: z.record(z.string(), z.unknown()),
          readOnly: z.boolean(),
        }),
      ),
    )
    .optional(),
});
export type Recording = z.infer<typeof recordingSchema>;

/** What the model said, in the order that it was asked. Tool names are as history spells them. */
export const modelReplySchema = z.object({
  text: z.string(),
  calls: z.array(z.object({ name: z.string(), arguments: z.unknown() })),
  input_tokens: z.int(),
  output_tokens: z.int(),
});
export type ModelReply = z.infer<typeof modelReplySchema>;
