import { z } from "zod";
import { defineTool } from "./tool.ts";

export const delegate = defineTool({
  name: "delegate",
  description:
    "Hand a sub-task to a copy of yourself with a fresh context, and get back only its answer. " +
    "Use it for work that would fill your context, such as reading many logs. It shares your tools and budget.",
  parameters: z.object({
    task: z
      .string()
      .trim()
      .min(1)
      .max(16_000)
      .describe(
        "What to do and what to report, with every fact that it needs: it sees none of this conversation",
      ),
  }),
  effect: "internal",
  run: ({ task }, context) => context.delegate(task),
});
