import { expect, it } from "vitest";
import { respond } from "../../../src/webhooks/respond.ts";

const answer = (source, outcome, more) => respond({ source, outcome, eventId: "1-0", ...more });

it.each([
  ["github", 202],
  ["ci", 202],
  ["linear", 200],
  ["slack", 200],
])("accepts from %s with %i", (source, status) => {
  expect(answer(source, "accepted")).toEqual({ status, body: { status: "accepted", event_id: "1-0" } });
  expect(answer(source, "coalesced")).toMatchObject({
    status,
    body: { status: "accepted", coalesced: true },
  });
});

it("answers an envelope with 202 and its own id, whoever's scheme signed it", () => {
  expect(answer("slack", "accepted", { senderEventId: "e1" })).toEqual({
    status: 202,
    body: { status: "accepted", event_id: "e1" },
  });
});

it.each([
  ["duplicate", {}, { status: "duplicate", deduped: true }],
  ["filtered", { reason: "push" }, { ignored: "push" }],
  ["own_work", {}, { ignored: "own_work" }],
  ["killed", {}, { ignored: "killed" }],
])("answers %s with 200 and the reason", (outcome, more, body) => {
  expect(answer("github", outcome, { ...more, cause: "Why.", nextStep: "Fix." })).toMatchObject({
    status: 200,
    body: { ...body, cause: "Why.", next_step: "Fix." },
  });
});

it("answers a handshake with its body alone", () => {
  expect(answer("slack", "handshake", { body: { challenge: "c" } })).toEqual({
    status: 200,
    body: { challenge: "c" },
  });
});

it.each(["github", "jira", "grafana", "stripe", "sentry", "ci"])(
  "refuses %s while the agent is stopped",
  (source) => {
    expect(() => answer(source, "not_active")).toThrow(expect.objectContaining({ code: "UZ-WH-003" }));
  },
);

it.each(["slack", "linear", "svix", "standard", "clerk", "agentmail", "pagerduty", "gitlab"])(
  "gives %s no reason to disable the hook while the agent is stopped",
  (source) => {
    expect(answer(source, "not_active")).toMatchObject({ status: 200, body: { error_code: "UZ-WH-003" } });
  },
);
