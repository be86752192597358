import examples from "@octokit/webhooks-examples/api.github.com/index.json";
import { expect, test } from "vitest";
import { flat, parse, spelled } from "./support.ts";

const warningsOf = (source, name) =>
  spelled(parse(flat(`trigger: { type: webhook, source: ${source}, events: ["${name}"] }`)).warnings);

test.each([
  ["alertmanager", "fireing", 'Did you mean "firing"?'],
  ["alertmanager", "firing.critical", "Use one of: firing. Test anything else"],
  ["grafana", "ok", "Use one of: firing, resolved."],
  ["cloudwatch", "ALARMS", 'Did you mean "alarm"?'],
  ["github", "workflow_run.failed", "workflow_run.completed. Test anything else"],
  ["github", "workflow_run.completed.failure", "such as a conclusion, in `filter`"],
  ["github", "workflow-run", 'Did you mean "workflow_run"?'],
  ["github", "issue.opened", 'Did you mean "issues"?'],
])("%s never sends %s, so that warns", (source, name, advice) => {
  expect(warningsOf(source, name)).toEqual([expect.stringContaining(advice)]);
});

test.each([
  ["alertmanager", "Firing"],
  ["cloudwatch", "INSUFFICIENT_DATA"],
  ["github", "an_event_of_next_year.created"],
  ["github", "constructor"],
  ["stripe", "anything.at_all"],
])("%s may send %s", (source, name) => {
  expect(warningsOf(source, name)).toEqual([]);
});

test("no name of GitHub's own examples warns", () => {
  const names = examples.flatMap(({ name, actions }) => [name, ...actions.map((each) => `${name}.${each}`)]);
  expect(names.length).toBeGreaterThan(200);
  expect(names.flatMap((name) => warningsOf("github", name))).toEqual([]);
});
