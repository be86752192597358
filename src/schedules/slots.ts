import { Cron, CronPattern } from "croner";

/** When a schedule runs: five cron fields, read in a time zone. */
export interface Timing {
  schedule: string;
  timezone: string;
}

// As in Vixie cron, `30 2,14 * * *` names times of day, so each runs once when the clocks change.
const SYNTAX = { mode: "5-part", sloppyRanges: true, fixedTimeRule: "no-wildcard" } as const;
const MAX_SCHEDULE_CHARS = 256;
const UNAMBIGUOUS_ZONES = ["UTC", "GMT", "WET", "CET", "EET"];
const MINUTES_PER_DAY = 24 * 60;

/** Counting every slot of a long downtime would cost more than the number is worth. */
const MAX_MISSED_COUNTED = 100;

/** Says what is wrong with a schedule, if anything. */
export function checkSchedule(schedule: string, timezone: string): string | undefined {
  try {
    new Intl.DateTimeFormat("en", { timeZone: timezone });
  } catch {
    return `"${timezone}" is not a time zone; use a name such as Europe/Berlin or UTC`;
  }
  if (schedule.length > MAX_SCHEDULE_CHARS) return `A schedule has at most ${MAX_SCHEDULE_CHARS} characters`;
  const fields = schedule.trim().split(/\s+/);
  if (fields.length !== 5 && !fields[0]?.startsWith("@")) {
    return `"${schedule}" does not have the five fields minute, hour, day of month, month and day of week`;
  }
  try {
    // The Cron class alone would take text with a colon for a date.
    new CronPattern(schedule.trim(), timezone, SYNTAX);
    return nextSlot({ schedule, timezone }, Date.now()) === undefined
      ? `"${schedule}" never comes`
      : undefined;
  } catch (error) {
    const fault = (error as Error).message.replace(/^CronPattern: /, "").replace(/\.$/, "");
    return `"${schedule}" is not a cron schedule: ${fault}`;
  }
}

/** Says why a zone's abbreviation is not to be used. The runtime takes BST for Bangladesh, and EST has no summer time. */
export function checkZoneName(timezone: string): string | undefined {
  if (!/^[a-z]{3}$/i.test(timezone) || UNAMBIGUOUS_ZONES.includes(timezone.toUpperCase())) return undefined;
  return `"${timezone}" may not be the zone that you mean; name a place, such as Europe/London or America/New_York`;
}

/** The first slot later than `after`. */
export function nextSlot(timing: Timing, after: number): number | undefined {
  return cronOf(timing).nextRun(new Date(after))?.getTime();
}

/** For a schedule that has been due since `dueAt`: its latest slot, and how many before that it missed. */
export function latestSlot(timing: Timing, dueAt: number, now: number): { slot: number; missed: number } {
  const cron = cronOf(timing);
  let slot = dueAt;
  for (let missed = 0; missed < MAX_MISSED_COUNTED; missed++) {
    const next = cron.nextRun(new Date(slot))?.getTime();
    if (next === undefined || next > now) return { slot, missed };
    slot = next;
  }
  const [last] = cron.previousRuns(1, new Date(Math.floor(now / 1000) * 1000 + 1000));
  return { slot: last?.getTime() ?? slot, missed: MAX_MISSED_COUNTED };
}

/** The fewest minutes between two of a schedule's times of day, counting across midnight. */
export function shortestGapMinutes(schedule: string): number {
  const { hour, minute } = new CronPattern(schedule.trim(), undefined, SYNTAX);
  const times = Array.from({ length: MINUTES_PER_DAY }, (_, time) => time).filter(
    (time) => hour[Math.floor(time / 60)] && minute[time % 60],
  );
  const tomorrow = (times[0] ?? 0) + MINUTES_PER_DAY;
  return Math.min(...times.map((time, index) => (times[index + 1] ?? tomorrow) - time));
}

function cronOf({ schedule, timezone }: Timing): Cron {
  return new Cron(schedule.trim(), { ...SYNTAX, timezone });
}
