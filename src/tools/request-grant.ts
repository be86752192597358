import { z } from "zod";
import { defineTool } from "./tool.ts";

export const requestGrant = defineTool({
  name: "grant_request",
  description:
    "Ask a person for access to a service that you lack. This does not wait for the decision: " +
    "carry on without the service. Once it is approved, later events get its skill.",
  parameters: z.object({
    service: z
      .string()
      .trim()
      .toLowerCase()
      .min(1)
      .max(64)
      .describe("The service's name, such as slack or linear"),
    reason: z.string().trim().min(1).max(512).describe("Why you need it, for the person who decides"),
  }),
  effect: "internal",
  run: async ({ service, reason }, context) => ({ service, ...context.requestGrant(service, reason) }),
});
