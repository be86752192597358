import type { CronTrigger } from "../bundle/config.ts";
import { DEFAULT_MESSAGE, type SchedulesPort } from "./contract.ts";
import { AgentSchedules, type ScheduleHost } from "./port.ts";
import { latestSlot, nextSlot } from "./slots.ts";
import { type Due, hasSameTiming, isSameSchedule, type ScheduleTable } from "./table.ts";

/** The rules of an agent's schedules. The owner keeps its one alarm at or before the table's `nextAt()`. */
export class Schedules {
  readonly #table: ScheduleTable;

  constructor(table: ScheduleTable) {
    this.#table = table;
  }

  /** Makes TRIGGER.md's schedules these. One whose timing is unchanged keeps its id, its runs and its next slot. */
  declare(triggers: CronTrigger[], now: number): void {
    const wanted = triggers
      .map(({ schedule, timezone, message }) => ({ schedule, timezone, message: message || DEFAULT_MESSAGE }))
      .filter((fields, index, all) => all.findIndex((other) => isSameSchedule(other, fields)) === index);
    const existing = this.#table.all().filter((row) => row.declared);
    const outdated = new Set(existing.filter((row) => !wanted.some((fields) => isSameSchedule(row, fields))));

    for (const fields of wanted) {
      if (existing.some((row) => isSameSchedule(row, fields))) continue;
      const reworded = [...outdated].find((row) => hasSameTiming(row, fields));
      if (reworded) outdated.delete(reworded);
      this.#table.save({ declared: 1, next_at: nextSlot(fields, now) ?? null, ...reworded, ...fields });
    }
    for (const { id } of outdated) this.#table.remove(id);
  }

  /**
   * Hands out each slot that has come, once; of several that one schedule missed, only the latest.
   * Queue them with no `await` in between, so that taking and queueing share a commit.
   */
  takeDue(now: number): Due[] {
    const due = this.#table.all().flatMap((row) => {
      if (row.next_at === null || row.next_at > now) return [];
      this.#table.save({ ...row, next_at: nextSlot(row, now) ?? null });
      return {
        id: row.id,
        schedule: row.schedule,
        message: row.message,
        ...latestSlot(row, row.next_at, now),
      };
    });
    return due.sort((a, b) => a.slot - b.slot);
  }

  /** Records the event that a slot from `takeDue` became. */
  noteRun(id: string, eventId: string, at: number): void {
    this.#table.noteRun(id, eventId, at);
  }

  /** What the agent's tools may do. Their changes can move `nextAt()`. */
  port(host: ScheduleHost): SchedulesPort {
    return new AgentSchedules(this.#table.sql, host);
  }
}
