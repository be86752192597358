/** A schedule as the model sees it. */
export interface ScheduleView {
  id: string;
  schedule: string;
  timezone: string;
  message: string;
  /** RFC 3339, in UTC. */
  next_run: string | null;
  made_by: "TRIGGER.md" | "agent";
}

export interface ScheduleFields {
  schedule: string;
  timezone: string;
  message: string;
}

/** The tool call behind a change. Repeating a `callId` gives the first result again, and changes nothing. */
export interface ScheduleCall {
  callId: string;
  eventId: string;
  now: number;
}

/** The agent's schedules, as its tools reach them. A refusal is a thrown Problem. */
export interface SchedulesPort {
  list(): ScheduleView[];
  add(fields: ScheduleFields, call: ScheduleCall): ScheduleView;
  update(id: string, changes: Partial<ScheduleFields>, call: ScheduleCall): ScheduleView;
  remove(id: string, call: ScheduleCall): { removed: string };
  run(id: string, call: ScheduleCall): { event_id: string };
  /** Newest first. */
  runs(id: string): { event_id: string; at: string; status: string }[];
}

/** What an agent is told by a trigger that has no `message`. */
export const DEFAULT_MESSAGE = "This is your scheduled run. Follow your instructions.";
