import { z } from "zod";
import type { ScheduleCall } from "../schedules/contract.ts";
import { checkZoneName } from "../schedules/slots.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const id = z.string().max(64).describe("A schedule's id, from cron_list");
const schedule = z.string().describe("Five cron fields, such as `0 9 * * 1-5`; at most every 5 minutes");
const timezone = z.string().max(64).describe("An IANA time zone, such as Europe/Berlin");
const message = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .describe(
    "What you will be told when it fires. That run sees nothing of this one, so say all that it needs",
  );

/** Only for the model. An imported schedule keeps the zone that it had. */
const newTimezone = timezone.check(({ value, issues }) => {
  const message = checkZoneName(value);
  if (message) issues.push({ code: "custom", input: value, message });
});

export const scheduleFields = z.object({ schedule, message, timezone: timezone.default("UTC") });

function callOf({ callId, eventId }: ToolContext): ScheduleCall {
  return { callId, eventId, now: Date.now() };
}

export const scheduleTools: readonly Tool[] = [
  defineTool({
    name: "cron_add",
    description: "Schedule yourself to wake with a message. It repeats until you remove it.",
    parameters: scheduleFields.extend({ timezone: newTimezone.default("UTC") }),
    effect: "internal",
    run: async (fields, context) => (await context.schedules()).add(fields, callOf(context)),
  }),
  defineTool({
    name: "cron_list",
    description: "List your schedules, with the time of each one's next run.",
    parameters: z.object({}),
    effect: "read",
    run: async (_, { schedules }) => ({
      now: new Date().toISOString(),
      schedules: (await schedules()).list(),
    }),
  }),
  defineTool({
    name: "cron_update",
    description: "Change a schedule that you made. Fields that you leave out stay as they are.",
    parameters: z.object({
      id,
      schedule: schedule.optional(),
      message: message.optional(),
      timezone: newTimezone.optional(),
    }),
    effect: "internal",
    run: async ({ id, ...changes }, context) =>
      (await context.schedules()).update(id, changes, callOf(context)),
  }),
  defineTool({
    name: "cron_remove",
    description: "Remove a schedule that you made.",
    parameters: z.object({ id }),
    effect: "internal",
    run: async ({ id }, context) => (await context.schedules()).remove(id, callOf(context)),
  }),
  defineTool({
    name: "cron_run",
    description: "Queue one extra run of a schedule. It starts after this run has ended.",
    parameters: z.object({ id }),
    effect: "internal",
    run: async ({ id }, context) => (await context.schedules()).run(id, callOf(context)),
  }),
  defineTool({
    name: "cron_runs",
    description: "List a schedule's recent runs, and how each ended.",
    parameters: z.object({ id }),
    effect: "read",
    run: async ({ id }, { schedules }) => ({ runs: (await schedules()).runs(id) }),
  }),
];
