import { afterEach, expect, it, vi } from "vitest";
import { SCHEDULE_TABLES } from "../../../src/schedules/table.ts";
import { scheduleTools } from "../../../src/tools/schedules.ts";
import { withStorage } from "../with-storage.ts";
import { schedulesIn } from "./support.ts";

const at = (time, day = "01") => Date.parse(`2027-02-${day}T${time}Z`);
const daily = { schedule: "0 9 * * *", message: "Check" };
const refusal = (code, text) => ({ code, message: expect.stringContaining(text) });

afterEach(() => vi.useRealTimers());

function scenario(name, body) {
  it(name, () =>
    withStorage(SCHEDULE_TABLES, ({ sql }) => {
      vi.setSystemTime(at("07:00"));
      const schedules = schedulesIn(sql);
      const queued = [];
      const port = schedules.port({
        enqueue: (due) => `event-${queued.push(due)}`,
        statusOf: (id) => (id === "event-1" ? "processed" : undefined),
        redact: (text) => text.replaceAll("hunter2", "[redacted]"),
      });
      const call = async (name, args = {}, context = {}) => {
        const tool = scheduleTools.find((tool) => tool.name === name);
        return tool.run(tool.parameters.parse(args), {
          schedules: async () => port,
          callId: crypto.randomUUID(),
          eventId: "steer",
          ...context,
        });
      };
      return body({ schedules, queued, call });
    }),
  );
}

scenario("adds, changes and removes a schedule, which outlives an install", async ({ schedules, call }) => {
  const { id, next_run } = await call("cron_add", { ...daily, timezone: "Europe/Berlin" });
  expect(next_run).toBe("2027-02-01T08:00:00.000Z");
  schedules.declare([], at("07:00"));
  await call("cron_update", { id, schedule: "30 9 * * *" });
  expect((await call("cron_list")).schedules).toMatchObject([{ id, message: "Check", made_by: "agent" }]);
  expect(schedules.nextAt()).toBe(at("08:30"));
  await call("cron_remove", { id });
  expect(schedules.nextAt()).toBeUndefined();
});

scenario("refuses a zone's abbreviation, which could give the wrong hour", async ({ call }) => {
  await expect(call("cron_add", { ...daily, timezone: "BST" })).rejects.toThrow("Europe/London");
  const { id } = await call("cron_add", daily);
  await expect(call("cron_update", { id, timezone: "EST" })).rejects.toThrow("America/New_York");
});

scenario("does nothing twice when a call is repeated after a crash", async ({ schedules, queued, call }) => {
  const twice = async (name, args) => {
    const first = await call(name, args, { callId: name });
    expect(await call(name, args, { callId: name })).toEqual(first);
    return first;
  };
  const { id } = await twice("cron_add", daily);
  await twice("cron_run", { id });
  await twice("cron_remove", { id });
  expect([queued.length, schedules.list().length]).toEqual([1, 0]);
});

scenario("makes one schedule when asked for the same one on every run", async ({ call }) => {
  expect((await call("cron_add", daily)).id).toBe((await call("cron_add", daily)).id);
});

scenario("stores no secret in a message", async ({ schedules, call }) => {
  const { id } = await call("cron_add", { ...daily, message: "Use hunter2" });
  expect(schedules.list()[0].message).toBe("Use [redacted]");
  await call("cron_update", { id, message: "hunter2 again" });
  expect(schedules.list()[0].message).toBe("[redacted] again");
});

scenario("limits the number and the frequency of self-made schedules", async ({ call }) => {
  const { id } = await call("cron_add", daily);
  const tooOften = refusal("UZ-TOOL-007", "5 minutes");
  await expect(call("cron_add", { ...daily, schedule: "0,2 9 * * *" })).rejects.toMatchObject(tooOften);
  await expect(call("cron_update", { id, schedule: "* * * * *" })).rejects.toMatchObject(tooOften);
  await expect(call("cron_update", { id, timezone: "Mars" })).rejects.toMatchObject(
    refusal("UZ-TOOL-001", "time zone"),
  );
  for (let count = 1; count < 20; count++) await call("cron_add", { ...daily, message: `Check ${count}` });
  await expect(call("cron_add", { ...daily, message: "More" })).rejects.toMatchObject(
    refusal("UZ-TOOL-007", "20"),
  );
});

scenario("cannot beat the frequency by replacing a schedule on each run", async ({ schedules, call }) => {
  const { id } = await call("cron_add", daily);
  vi.setSystemTime(at("09:00"));
  schedules.takeDue(at("09:00"));
  schedules.noteRun(id, "slot", at("09:00"));
  await call("cron_remove", { id });
  await call("cron_add", { ...daily, schedule: "1 9 * * *" });
  expect(schedules.nextAt()).toBe(at("09:05"));
});

scenario("can run TRIGGER.md's schedules, but not alter them", async ({ schedules, queued, call }) => {
  schedules.declare([{ type: "cron", timezone: "UTC", ...daily }], at("07:00"));
  const [{ id }] = schedules.list();
  await expect(call("cron_remove", { id })).rejects.toMatchObject(refusal("UZ-TOOL-004", "TRIGGER.md"));
  await expect(call("cron_update", { id, message: "x" })).rejects.toMatchObject(
    refusal("UZ-TOOL-004", "TRIGGER.md"),
  );
  await call("cron_run", { id });
  expect(queued).toMatchObject([{ id, message: "Check" }]);
  expect(schedules.nextAt()).toBe(at("09:00"));
  expect((await call("cron_runs", { id })).runs).toEqual([
    { event_id: "event-1", at: "2027-02-01T07:00:00.000Z", status: "processed" },
  ]);
});

scenario("cannot loop through cron_run, directly or by way of other events", async ({ call }) => {
  const { id } = await call("cron_add", daily);
  const { event_id } = await call("cron_run", { id });
  await expect(call("cron_run", { id }, { eventId: event_id })).rejects.toMatchObject(
    refusal("UZ-TOOL-007", "cannot call"),
  );
  for (let count = 1; count < 24; count++) await call("cron_run", { id });
  await expect(call("cron_run", { id })).rejects.toMatchObject(refusal("UZ-TOOL-007", "24 runs a day"));
  vi.setSystemTime(at("07:01", "02"));
  await call("cron_run", { id });
  const { runs } = await call("cron_runs", { id });
  expect([runs.length, runs[0].event_id]).toEqual([20, "event-25"]);
});

scenario("names an unknown id", async ({ call }) => {
  await expect(call("cron_runs", { id: "nope" })).rejects.toMatchObject(refusal("UZ-TOOL-001", "nope"));
});
