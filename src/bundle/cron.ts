import { checkSchedule, checkZoneName } from "../schedules/slots.ts";
import type { CronTrigger } from "./config.ts";
import { key, keyWithDefault, type Values } from "./keys.ts";
import type { ParseOptions } from "./parse-context.ts";
import { single } from "./shapes.ts";
import { text } from "./values.ts";

const SCHEDULE_HINT = 'Write five fields in quotes, as in "0 9 * * 1-5".';

export const CRON_KEYS = {
  schedule: key("Five cron fields, in quotes", single(text(128, SCHEDULE_HINT)), { required: true }),
  timezone: keyWithDefault(
    "An IANA time zone",
    single(text(64, "Write a zone such as Europe/Berlin.")),
    "UTC",
  ),
  message: key("What the agent is told, and the title of an incident that it opens", single(text(8192))),
};

export function readCron(
  { schedule, timezone, message }: Values<typeof CRON_KEYS>,
  { wereInstalled }: ParseOptions,
): CronTrigger {
  // Each is checked beside a sound partner, so that its fault lands on its own line.
  const zoneFault = checkSchedule("0 9 * * *", timezone.value);
  if (zoneFault) timezone.entry.error(`${zoneFault}.`, "Leave it out for UTC.");
  const ambiguity = !zoneFault && checkZoneName(timezone.value);
  if (ambiguity) timezone.entry[wereInstalled ? "warn" : "error"](`${ambiguity}.`, "Leave it out for UTC.");
  const scheduleFault =
    schedule.value !== undefined && checkSchedule(schedule.value, zoneFault ? "UTC" : timezone.value);
  if (scheduleFault) schedule.entry.error(`${scheduleFault}.`, SCHEDULE_HINT);

  const { commentHint } = message.entry;
  if (message.value && commentHint) message.entry.error("The message would be cut short.", commentHint);
  return { type: "cron", schedule: schedule.value ?? "", timezone: timezone.value, message: message.value };
}
