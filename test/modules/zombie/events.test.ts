import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Events } from "../../../src/zombie/events/events.ts";
import { Inbox } from "../../../src/zombie/events/inbox.ts";
import { Journals } from "../../../src/zombie/events/journals.ts";
import { FORMATS } from "../../../src/zombie/schema.ts";
import { withStorage } from "../with-storage.ts";

function readersOf(sql) {
  const inbox = new Inbox(sql);
  return { inbox, journals: new Journals(sql, inbox) };
}

const ARRIVAL = { envelope: { type: "webhook", actor: "webhook:ci" }, request: "{}" };
const PROGRESS = {
  posture: "platform",
  provider: "p",
  model: "m",
  version: 1,
  conversation: [],
  stalls: { count: 0, steps: 0 },
};
const FAILED = { status: "agent_error", error: { code: "UZ-ZMB-001", message: "Spent.", hint: "Raise it." } };
const WAITING = { reason: "503", since: 1, next_try_at: 4e12 };
const period = (tokenCost) => ({
  at: 0,
  inputTokens: 1,
  cachedTokens: 0,
  outputTokens: 1,
  runMs: 0,
  fee: 0,
  tokenCost,
});

/** The state machine over real SQLite. `effects` collects what it asks of the rest of the agent. */
function withMachine(body) {
  return withStorage(FORMATS.join(";"), ({ sql }) => {
    const effects = [];
    const recorder = new Proxy(
      {},
      {
        get:
          (_, name) =>
          (...args) =>
            void effects.push([name, ...args]),
      },
    );
    const parts = { ...readersOf(sql), currentVersion: () => 7 };
    const taken = () => effects.splice(0).map(([name]) => name);
    return body({ ...parts, sql, effects, taken, events: new Events(sql, parts, recorder) });
  });
}

function spend(journal, key, nanos) {
  journal.put(key, { kind: "model", period: period(nanos) }, { total: nanos, wallet: nanos });
}

describe("a transition does all that it entails", () => {
  it("from arrival to the archive", () =>
    withMachine(({ events, taken }) => {
      const event = events.accept(ARRIVAL, "queued");
      expect(taken()).toEqual(["wakeBy", "dispatch"]);
      events.begin(event, PROGRESS);
      expect(taken()).toEqual(["markChanged", "wakeBy", "emit"]);
      events.park(event);
      expect(taken()).toEqual(["markChanged", "wakeBy"]);
      events.resume(event);
      expect(taken()).toEqual(["markChanged", "wakeBy", "dispatch"]);
      events.finish(event, { status: "processed" });
      expect(taken()).toEqual(["wakeBy", "finished", "emit"]);
    }));

  it("when a run waits: the alarm is set for the next try, and watchers are told why", () =>
    withMachine(({ events, effects }) => {
      const event = events.accept(ARRIVAL, "urgent");
      events.begin(event, PROGRESS);
      events.wait(event, WAITING);
      expect(effects.slice(-2)).toEqual([
        ["wakeBy", WAITING.next_try_at],
        ["emit", { kind: "event_waiting", event_id: event.id, ...WAITING }],
      ]);
    }));

  it("when a run ends with a write under way: the outcome names it", () =>
    withMachine(({ events, journals }) => {
      const event = events.accept(ARRIVAL, "queued");
      events.begin(event, PROGRESS);
      const journal = journals.of(event);
      journal.put("1.0", { kind: "tool", name: "memory_store", status: "pending", effect: "internal" });
      journal.put("1.1", { kind: "tool", name: "slack.reply", status: "pending", effect: "write" });
      events.finish(event, FAILED);
      expect(event.outcome.unknownWrites).toEqual([{ step: 2, name: "slack.reply" }]);
      expect(event.outcome.error.message).toBe(
        "Spent. It is not known whether slack.reply took full effect.",
      );
    }));
});

it("a retried run is charged only for what it adds", () =>
  withMachine(({ events, journals, effects }) => {
    const event = events.accept(ARRIVAL, "queued");
    events.begin(event, PROGRESS);
    spend(journals.of(event), "1#1", 100);
    events.finish(event, FAILED);
    journals.of(event).reopen([]);
    events.retry(event);
    expect(journals.openSpend.total).toBe(0);
    events.begin(event, event.progress);
    spend(journals.of(event), "2#1", 30);
    events.finish(event, { status: "processed" });

    expect(effects.findLast(([name]) => name === "finished")[2]).toEqual([period(30)]);
    expect(event.envelope.isCounted).toBe(true);
    expect(event.outcome.run).toMatchObject({ version: 7, periods: [period(100), period(30)] });
  }));

it("an event that is retried while its outcome is being copied to D1 is not archived", () =>
  withMachine(({ events, inbox }) => {
    const event = events.record(ARRIVAL, FAILED);
    const [beingCopied] = inbox.oldest("finished", 1);
    events.retry(event);
    events.archive([beingCopied]);
    expect(inbox.find(event.id).state).toBe("queued");
    events.finish(event, { status: "processed" });
    events.archive([beingCopied]);
    expect(inbox.find(event.id).state).toBe("finished");
  }));

it("a stale copy of an event cannot move it", () =>
  withMachine(({ events, inbox }) => {
    const event = events.accept(ARRIVAL, "queued");
    const stale = inbox.find(event.id);
    events.finish(event, { status: "processed" });
    expect(() => events.begin(stale, PROGRESS)).toThrow(/cannot begin/);
    expect(inbox.find(event.id).outcome.status).toBe("processed");
  }));

it("an event whose start is not stored yet is read as running, and can begin again", () =>
  withMachine(({ events, inbox }) => {
    events.begin(events.accept(ARRIVAL, "queued"), PROGRESS, { storesLater: true });
    const again = inbox.withSeq(inbox.nextSeq(["running"]));
    expect(again.state).toBe("running");
    events.begin(again, PROGRESS);
    events.finish(again, { status: "processed" });
    expect(inbox.has("running", "queued")).toBe(false);
  }));

it("an agent wakes with a journal that nests deeper than SQLite reads JSON", () =>
  withMachine(({ events, journals, sql }) => {
    const event = events.accept(ARRIVAL, "queued");
    events.begin(event, PROGRESS);
    const value = JSON.parse(`${"[".repeat(1100)}${"]".repeat(1100)}`);
    journals.of(event).put("mcp:docs", { kind: "fact", value });
    spend(journals.of(event), "1#1", 100);
    events.park(event);
    expect(readersOf(sql).journals.openSpend).toEqual({ total: 100, wallet: 100 });
  }));

// Written out again, and not imported, so that a slip in the product's table shows.
const OPEN = "collecting queued urgent running waiting parked resumable";
const MODEL = {
  release: ["collecting", "queued"],
  promote: ["queued", "urgent"],
  begin: ["queued urgent running waiting resumable", "running"],
  wait: ["running", "waiting"],
  park: ["running", "parked"],
  resume: ["parked", "resumable"],
  finish: [OPEN, "finished"],
  retry: ["finished archived", "queued"],
  revise: ["finished archived", "finished"],
};
const ARGUMENT = { wait: WAITING, finish: FAILED, revise: FAILED };

it("agrees with a model of its states, counts and open spend, whatever is asked in whatever order", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom("collecting", "queued", "urgent", "running", "finished"), {
        minLength: 1,
        maxLength: 4,
      }),
      fc.array(fc.tuple(fc.nat(3), fc.constantFrom(...Object.keys(MODEL), "begin", "archive", "spend")), {
        maxLength: 60,
        size: "max",
      }),
      (arrivals, commands) =>
        withMachine(({ events, inbox, journals, sql, taken }) => {
          const add = {
            collecting: () => events.collect(ARRIVAL, "key", 4e12),
            finished: () => events.record(ARRIVAL, FAILED),
          };
          const model = arrivals.map((state) => ({
            id: (add[state]?.() ?? events.accept(ARRIVAL, state)).id,
            state,
            open: 0,
          }));

          for (const [step, [index, command]] of commands.entries()) {
            const expected = model[index % model.length];
            const event = inbox.find(expected.id);
            const [from, to] = MODEL[command] ?? [];
            const move = () => events[command](event, ARGUMENT[command] ?? event.progress ?? PROGRESS);
            taken();
            if (command === "archive") {
              events.archive([event]);
              if (expected.state === "finished") expected.state = "archived";
            } else if (command === "spend") {
              if (expected.state !== "running" || !event.progress) continue;
              spend(journals.of(event), `${step}#1`, 5);
              expected.open += 5;
            } else if (from.split(" ").includes(expected.state)) {
              if (command === "retry") journals.of(event).reopen([]);
              if (command === "revise") events.revise(event, { ...event.outcome, count: 2 });
              else move();
              expect(taken(), "the alarm looks after every change").toContain("wakeBy");
              Object.assign(expected, { state: to, open: to === "finished" ? 0 : expected.open });
            } else {
              expect(move).toThrow(/cannot/);
              expect(taken(), "a refused transition has no effect").toEqual([]);
            }

            expect(model.map(({ id }) => inbox.find(id).state)).toEqual(model.map(({ state }) => state));
            const afterRestart = readersOf(sql);
            for (const each of [{ inbox, journals }, afterRestart]) {
              for (const state of `${OPEN} finished`.split(" "))
                expect(each.inbox.backlog.countIn(state)).toBe(
                  model.filter((other) => other.state === state).length,
                );
              expect(each.journals.openSpend.total).toBe(model.reduce((sum, { open }) => sum + open, 0));
            }
          }
        }),
    ),
    { seed: 13, numRuns: 60 },
  ));
