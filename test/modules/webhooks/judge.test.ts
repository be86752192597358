import { describe, expect, it } from "vitest";
import { judge } from "../../../src/webhooks/judge.ts";
import { deliver, trigger, workflowRun } from "./deliver.ts";

const verdictOf = async (...delivery) => (await deliver(...delivery)).verdict;
const github = (rules) => trigger("github", rules);

describe("a github trigger without rules", () => {
  it.each(["failure", "timed_out", "startup_failure"])(
    "wakes for a run that ended in %s",
    async (conclusion) => {
      expect(await verdictOf(github(), workflowRun(conclusion))).toEqual({ action: "run" });
    },
  );

  it.each([
    ["issues", { action: "opened", issue: {} }],
    ["non_completed_action", workflowRun(null, "requested")],
    ["non_failure_conclusion", workflowRun("success")],
    ["missing_repository", { ...workflowRun(), repository: null }],
  ])("passes over %s, naming its line", async (reason, payload) => {
    expect(await verdictOf(github(), payload)).toMatchObject({
      reason,
      cause: expect.stringContaining("line 4"),
    });
  });
});

describe("events", () => {
  it.each([
    ["workflow_run", "run"],
    ["Workflow_Run.Completed", "run"],
    ["workflow_run.requested", "filter"],
    ["workflow", "filter"],
    ["completed", "filter"],
  ])("[%s] gives workflow_run.completed the verdict %s", async (name, action) => {
    expect((await verdictOf(github({ events: [name] }), workflowRun("success"))).action).toBe(action);
  });

  it("says what came, what the line lists and what to add", async () => {
    expect(await verdictOf(github({ events: ["push"] }), workflowRun())).toEqual({
      action: "filter",
      reason: "workflow_run",
      cause:
        "This was the event workflow_run.completed, and `events` on line 6 of TRIGGER.md lists only push.",
      nextStep: "To wake for it, add workflow_run.completed to that list.",
    });
  });
});

describe("filters", () => {
  it("see the payload, the headers and the event", async () => {
    const filter =
      'payload.workflow_run.id == 7 && event == "workflow_run.completed" && "x-github-event" in headers';
    expect(await verdictOf(github({ filter }), workflowRun("success"))).toEqual({ action: "run" });
  });

  it("name their line when false", async () => {
    const verdict = await verdictOf(github({ filter: 'payload.action == "x"' }), workflowRun());
    expect(verdict).toMatchObject({ reason: "filter", cause: expect.stringContaining("line 7") });
    expect(verdict.problem).toBeUndefined();
  });

  it.each([
    ["payload.nope == 1", "nope", "has()"],
    ["payload.action > 0.5", "string", "double()"],
    ["payload.action", "neither true nor false", "Compare"],
  ])("report the failure of %s", async (filter, cause, advice) => {
    expect(await verdictOf(github({ filter }), workflowRun())).toMatchObject({
      action: "filter",
      cause: expect.stringContaining(cause),
      nextStep: expect.stringContaining(advice),
      problem: { code: "UZ-WH-040" },
    });
  });
});

describe("triggers that share a source", () => {
  const coalesce = (quietMs) => ({ quietMs, maxWaitMs: 9000 });

  it("give a delivery to the first that wants it, even after one that failed", async () => {
    const triggers = [
      github({ filter: "payload.nope", coalesce: coalesce(1) }),
      github({ events: ["workflow_run"], coalesce: coalesce(2) }),
      github({ coalesce: coalesce(3) }),
    ];
    expect((await verdictOf(triggers, workflowRun())).coalesce.quietMs).toBe(2);
  });

  it("explain a refusal by the one that came closest", async () => {
    const triggers = [github({ events: ["push"] }), github({ filter: "false" })];
    expect((await verdictOf(triggers, workflowRun())).reason).toBe("filter");
    expect((await verdictOf([...triggers, github({ filter: "payload.nope" })], workflowRun())).reason).toBe(
      "filter_error",
    );
  });
});

describe("coalescing", () => {
  const keyOf = async (key, payload) =>
    (await verdictOf(trigger("grafana", { coalesce: { key, quietMs: 1, maxWaitMs: 2 } }), payload)).coalesce
      ?.key;

  it("groups by the key's whole value, of any type or length", async () => {
    const long = "x".repeat(10_000);
    const groups = ["a", "b", 1, { team: "a" }, { team: "b" }, `${long}a`, `${long}b`];
    const keys = await Promise.all([...groups, ...groups].map((group) => keyOf("payload.group", { group })));
    expect(new Set(keys).size).toBe(groups.length);
    expect(Math.max(...keys.map((key) => key.length))).toBeLessThan(200);
    expect(await keyOf("size(payload)", { a: 1 })).toBe("grafana:4:1");
  });

  it("puts all of a trigger's deliveries in one group when there is no key", async () => {
    expect([await keyOf(undefined, { a: 1 }), await keyOf(undefined, { a: 2 })]).toEqual([
      'grafana:4:""',
      'grafana:4:""',
    ]);
  });

  it("runs a delivery alone when it lacks the key", async () => {
    const to = trigger("grafana", { coalesce: { key: "payload.group", quietMs: 1, maxWaitMs: 2 } });
    expect(await verdictOf(to, {})).toEqual({ action: "run" });
  });
});

it("judges a stored delivery again under edited triggers", async () => {
  const { source, headers, text } = await deliver(github(), workflowRun("timed_out"));
  const again = (triggers) => judge({ source, headers, payload: JSON.parse(text), triggers });
  expect(await again([github({ events: ["workflow_run"] })])).toEqual({ action: "run" });
  expect(await again([trigger("slack")])).toMatchObject({ action: "filter", reason: "no_trigger" });
});
