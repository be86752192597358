// biome-ignore-all lint/suspicious/noTemplateCurlyInString: `${{ … }}` is the syntax under test.
import { describe, expect, test } from "vitest";
import { fillTemplate } from "../../../src/conditions/template.ts";
import { parseJson, stringifyJson } from "../../../src/text/json.ts";
import { errorsOf, flat, parse, spelled } from "./support.ts";

/** `lines` start on line 5. */
const cron = (...lines) =>
  flat(
    "triggers:",
    "  - type: cron",
    '    schedule: "0 9 * * *"',
    ...lines.map((line) => `    ${line}`),
    "skills: [github, http]",
    "tools: [memory_store]",
  );
const read = (tool, ...args) => [
  "gather:",
  "  recentRuns:",
  `    tool: ${tool}`,
  "    with:",
  ...args.map((line) => `      ${line}`),
];

test("a read keeps its name's case and its arguments' types", () => {
  const lines = read("GitHub.runs", "owner: acme", "repo: ${{ payload.repo }}", "per_page: 5");
  expect(
    parse(cron(...lines, "only_if: gathered.recentRuns.total_count > 0")).config.triggers[0],
  ).toMatchObject({
    gather: [
      {
        name: "recentRuns",
        tool: "github.runs",
        args: { owner: "acme", repo: "${{ payload.repo }}", per_page: 5 },
      },
    ],
    onlyIf: { condition: "gathered.recentRuns.total_count > 0", line: 12 },
  });
});

test.each([
  [read("slack.history"), /^7: The agent has no call named "slack.history" to gather/],
  [read("github.issue", "owner: a", "repo: b", "title: c"), /^7: github.issue can change things/],
  [read("memory_store", "key: a", "content: b"), /^7: memory_store can change things/],
  [read("http_request", "url: https://a.test", "method: post"), /^7: .* only a GET/],
  [read("http_request", "url: https://a.test", "method: ${{ payload.method }}"), /^7: .* only a GET/],
  [read("github.runs", "owner: a"), /^8: github.runs needs the argument repo/],
  [
    read("github.runs", "owner: a", "rpeo: b"),
    /^10: github.runs has no argument "rpeo". Did you mean "repo"/,
  ],
  [read("github.runs", "owner: a", "repo: b", "per_page: 900"), /^11: github.runs cannot take this per_page/],
  [
    read("github.runs", "owner: a", "repo: ${{ paylod.repo }}"),
    /^10: .* not valid CEL: Unknown variable: paylod/,
  ],
  [read("github.runs", "owner: a", "repo: ${{ payload.repo }"), /^10: .* never closed/],
  [
    [...read("github.runs", "owner: a", "repo: b"), "only_if: gathered.runs.total_count > 0"],
    /^11: .*Unknown field: gathered.runs/,
  ],
  [["only_if: gathered.a"], /^5: .*Unknown variable: gathered/],
  [
    ["gather:", "  error-rate: { tool: http_request, with: { url: x } }"],
    /^6: "error-rate" cannot name a read/,
  ],
  [["gather: [github.runs]"], /^5: .*must hold keys and values/],
  [
    ["gather:", "  runs: { tool: github.runs, with: { owner: a, repo: ${{ payload.repo }} } }"],
    /^6: .*in quotes/,
  ],
])("%j is refused at its line", (lines, error) => {
  expect(errorsOf(cron(...lines))[0]).toMatch(error);
});

describe("a template", () => {
  const fill = (template, payload) =>
    fillTemplate(template, { payload, event: "push", now: new Date("2027-01-02T10:00:00Z") });

  test("that is one slot keeps the value's type, and large ids stay exact", () => {
    const template = {
      id: "${{ payload.id }}",
      list: ["${{ 1 + 1 }}", "${{ event }}-${{ payload.id }}"],
      since: '${{ now - duration("15m") }}',
    };
    expect(stringifyJson(fill(template, parseJson('{"id":7615900000000001231}')))).toBe(
      '{"id":7615900000000001231,"list":[2,"push-7615900000000001231"],"since":"2027-01-02T09:45:00.000Z"}',
    );
  });

  test.each([
    ['up{job="${{ payload }}"}', 'a"} or secret{b="\\', 'up{job="a\\"} or secret{b=\\"\\\\"}'],
    ["a = 'b' and c = '${{ payload }}'", "x' or 'y", "a = 'b' and c = 'x\\' or \\'y'"],
    ["https://a.test/apps/${{ payload }}/logs", "../admin?x=", "https://a.test/apps/..%2Fadmin%3Fx%3D/logs"],
    ['"done" ${{ payload }}', 'as "typed" $&', '"done" as "typed" $&'],
  ])("%s keeps a sender's text in its place", (template, payload, filled) => {
    expect(fill(template, payload)).toBe(filled);
  });

  test.each([
    ["${{ payload.absent }}", {}, "${{ payload.absent }}: No such key"],
    ["${{ payload }}", { key: "${secrets.github.api_token}" }, "placeholder"],
    ["${{ payload[0] }}${{ payload[1] }}", ["${sec", "rets.github.api_token}"], "placeholder"],
    ["https://a.test/apps/${{ payload }}/logs", "..", "cannot be a part of a URL"],
  ])("%s fails for %j", (template, payload, message) => {
    expect(() => fill(template, payload)).toThrow(message);
  });
});

test.each([
  ["https://status.example.com/svc/${{ payload.svc }}", []],
  ["https://${{ payload.svc }}.example.com/health", []],
  ["https://stauts.example.com/health", [/lacks stauts.example.com.*Did you mean "status.example.com"/]],
  ["https://status.example.com/svc/{{ payload.svc }}", [/is sent as it stands/]],
])("a read of %s gives the warnings %s", (url, wanted) => {
  const trigger = cron(...read("http_request", "method: GET", `url: "${url}"`));
  const { warnings } = parse(
    trigger.replace("[github, http]", "[http]\nnetwork: { allow: [status.example.com] }"),
  );
  expect(spelled(warnings)).toEqual(wanted.map((pattern) => expect.stringMatching(pattern)));
});
