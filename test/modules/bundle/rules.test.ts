import { describe, expect, test } from "vitest";
import { errorsOf, flat, parse, spelled } from "./support.ts";

const hook = (keys) => `trigger: { type: webhook, ${keys} }`;
const allow = (host) => `network: { allow: ["${host}"] }`;

test.each([
  ["name: Platform Ops", "lower-case letters"],
  ["x-usezombi: {}", 'Did you mean "x-usezombie"?'],
  ["budget: { daily_dolars: 5 }", 'Did you mean "daily_dollars"?'],
  ["budget: 5", "budget must hold keys and values"],
  ["budget: { monthly_dollars: 5 }", "budget.daily_dollars is missing"],
  ["budget: { daily_dollars: 1000.01 }", "at most 1000"],
  ["budget: { daily_dollars: 0.0000000001 }", "above 0"],
  ['budget: { daily_dollars: "1,000" }', "no thousands separator"],
  ["budget: { daily_dollars: 5, monthly_dollars: }", "monthly_dollars has no value"],
  ["timeout: 600", "a number and a unit"],
  ["timeout: 61m", "from 1s to 1h"],
  ["timeout: 500ms", "from 1s to 1h"],
  ["context: { stage_chunk_threshold: 75 }", "from 0 to 1"],
  ["context: { tool_windows: 3 }", 'Did you mean "tool_window"?'],
  ["require: [slack.post_message]", "to require"],
  ["require: { webhok: [] }", "webhok"],
  ["notify: {}", "either slack or webhook"],
  ["evidence: yes", "checked"],
  ["triggers: []", "triggers is empty"],
  ["trigger: { type: email }", "webhook, cron, api, or chat"],
  ["trigger: { type: api, source: github }", "type api has no source"],
  [
    "triggers: [{ type: webhook, source: jira }, { type: webhook, source: Jira }]",
    "repeats the trigger on line 2",
  ],
  [
    'triggers: [{ type: cron, schedule: "@daily" }, { type: cron, schedule: "@daily" }]',
    "repeats the trigger",
  ],
  [`triggers: [${[..."abcdefghi"].map((name) => `{ type: webhook, source: ${name} }`)}]`, "at most 8"],
  ["trigger: { type: cron }", "trigger.schedule is missing"],
  ['trigger: { type: cron, schedule: "0 0 31 2 *" }', "never comes"],
  ['trigger: { type: cron, schedule: "@daily", timezone: Berlin }', "not a time zone"],
  [hook("source: gihtub"), 'Did you mean "github"?'],
  [hook("source: approval"), "reserved"],
  [hook("source: billing, signature: { secret_ref: billing }"), "needs a header"],
  [hook("source: billing, signature: { scheme: token, ts_header: x-time }"), "does not cover a timestamp"],
  [hook("source: github, event: push, events: [issues]"), "both set"],
  [hook("source: github, events: []"), "events is empty"],
  [hook('source: github, events: "push, issues"'), "Write a list"],
  [hook("source: github, filter: body.action == 'opened'"), "Unknown variable: body"],
  [hook("source: github, coalesce: { quiet: 10m, max_wait: 1m }"), "longer than max_wait"],
  [hook("source: github, coalesce: { key: payload. }"), "not valid CEL"],
  ["tools: [file_read_hashed]", "not supported. There is no disk"],
  ["tools: [browser_open]", "web_fetch"],
  ["skills: [slack.post_mesage]", 'Did you mean "slack.post_message"?'],
  ["skills: [slack, slack.reads]", "slack is listed whole, and also as slack.reads"],
  ["skills: [agentmail.reads]", 'has no operation "agentmail.reads"'],
  ["skills: [slak]", 'Did you mean "slack"?'],
  ['credentials: ["op://vault/github"]', "bare name"],
  ["chain: [ops]", "cycle: ops -> ops"],
  [allow("https://api.github.com/repos"), "Write only the host: api.github.com"],
  ...["*", "*.com", "*.co.uk"].map((host) => [allow(host), "anyone can own"]),
  [allow("api-*.example.com"), "whole first label"],
  ...["192.0.2.1", "0xc0.0.2.1", "[2001:db8::1]", "localhost", "*.db.internal"].map((host) => [
    allow(host),
    "local name",
  ]),
  ['mcp: [{ name: docs, url: "http://mcp.example.com" }]', "not an https URL"],
  ['mcp: [{ name: docs, url: "https://me:pw@mcp.example.com" }]', "holds a user or password"],
  ['mcp: [{ name: docs, url: "https://mcp.example.com" }]', "Add it under network.allow"],
  ["gates: { slack: { channel: C01 } }", "approvers is missing"],
  ["gates: { slack: { channel: C01, approvers: [oncall] } }", "Slack member id"],
  [
    "gates: { anomaly_rules: [{ pattern: same_action, threshold_count: 0, threshold_window_s: 1 }] }",
    "1 to 10000",
  ],
])("%s is one error", (line, cause) => {
  const errors = errorsOf(flat(line));
  expect(errors).toEqual([expect.stringContaining(cause)]);
  expect(errors[0]).toMatch(/^2: /);
});

describe("webhooks", () => {
  const read = (keys) => parse(flat(hook(keys))).config.triggers[0];

  test("the secret comes from secret_ref, else credential_name, else the source", () => {
    const keys = ["", "credential_name: b", "credential_name: b, signature: { secret_ref: a }"];
    expect(keys.map((each) => read(`source: github, ${each}`).credential)).toEqual(["github", "b", "a"]);
  });

  test("triggers may share a source or a type when they differ", () => {
    const hooks = ["push", "issues"].map((event) => `{ type: webhook, source: github, event: ${event} }`);
    const crons = ["@daily", "@weekly"].map((schedule) => `{ type: cron, schedule: "${schedule}" }`);
    expect(parse(flat(`triggers: [${hooks}, ${crons}]`)).config.triggers).toHaveLength(4);
  });

  test("secret_ref alone leaves the sender's scheme in place", () => {
    expect(read("source: grafana, signature: { secret_ref: a }").signature).toBeUndefined();
  });

  test("a sender of one's own describes its signature", () => {
    expect(
      read("source: gitlub, event: paid, signature: { header: X-Sig, prefix: 'v1 ', ts_header: X-Ts }"),
    ).toMatchObject({
      events: ["paid"],
      signature: { scheme: "hmac", header: "X-Sig", prefix: "v1 ", timestampHeader: "X-Ts" },
    });
    expect(read("").source).toBe("generic");
  });
});

describe("skills", () => {
  const skillsOf = (...lines) => parse(flat(...lines)).config.skills;

  test("credentials and hosts imply skills", () => {
    expect(skillsOf("credentials: [agentmail_api_key]", allow("api.agentmail.to"))).toEqual(["agentmail"]);
    expect(skillsOf(allow("api.github.com"))).toEqual(["git", "github"]);
  });

  test("raw HTTP is implied only by a host that nothing else reaches", () => {
    expect(skillsOf(allow("api.example.com"))).toEqual(["http"]);
    expect(
      skillsOf(allow("api.example.com"), 'mcp: [{ name: docs, url: "https://api.example.com" }]'),
    ).toEqual([]);
  });

  test.each(["skills: []", "skills:", "tools: [calculator]"])("%s implies none", (line) => {
    expect(skillsOf(line, "credentials: [slack]", allow("slack.com"))).toEqual([]);
  });

  test("a skill that could not work warns", () => {
    expect(spelled(parse(flat("skills: [slack]")).warnings)).toEqual([
      "2: The skill slack cannot reach its service. Add slack.com under network.allow.",
      "2: The skill slack has no credential. List one named slack under `credentials`.",
    ]);
  });
});

describe("gates and limits name what the agent has", () => {
  const agent = [
    "skills: [slack, http]",
    "tools: [calculator]",
    hook("source: github"),
    allow("mcp.example.com"),
    'mcp: [{ name: docs, url: "https://mcp.example.com", tools: getPage }, { name: wiki, url: "https://mcp.example.com" }]',
  ];
  const gated = (rule) => flat(`gates: { rules: [{ ${rule} }] }`, ...agent);

  test.each([
    ["tool: Slack", "slack", "*"],
    ["tool: slack.reply, condition: args.text.size() > 9", "slack", "reply"],
    ["tool: http, action: post, condition: url.contains('prod')", "http_request", "POST"],
    ['tool: "*", action: DELETE', "*", "DELETE"],
    ["tool: docs, action: getpage, condition: anything == 1", "docs", "getPage"],
    ["tool: wiki.editPage", "wiki", "editPage"],
    ["tool: webhook, action: 'webhook:github', condition: ref == 'main'", "webhook", "webhook:github"],
    ["tool: chat, action: 'steer:*'", "chat", "*"],
    ["tool: chat, action: 'steer:api'", "chat", "steer:api"],
  ])("%s gates %s and %s", (rule, tool, action) => {
    expect(parse(gated(rule)).config.gates.rules).toMatchObject([{ tool, action }]);
  });

  test.each([
    ["tool: github", 'no tool, skill or trigger named "github"'],
    ["tool: cron", 'named "cron"'],
    ["tool: slack, action: post_mesage", 'Did you mean "post_message"?'],
    ["tool: slack, action: POST", 'no action "POST"'],
    ["tool: slack.reply, action: react", "already names an operation"],
    ["tool: calculator, action: add", "It has no operations"],
    ["tool: docs, action: delete", 'no action "delete"'],
    ["tool: wiki, action: 'edit*'", 'no action "edit*"'],
    ["tool: webhook, action: github", "webhook:github"],
    ["tool: slack.reply, condition: chanel == 'x'", "Unknown variable: chanel"],
    ["tool: slack.reply, condition: has(args.chanel)", "Unknown field: args.chanel"],
    ["tool: slack, behavior: deny", "auto_kill, or allow"],
    ["tool: slack.post_message, behavior: allow", "gated by default"],
  ])("%s is refused", (rule, cause) => {
    expect(errorsOf(gated(rule))).toEqual([expect.stringContaining(cause)]);
  });

  test("a limit is kept under the call's own spelling", () => {
    const limits = "limits: { Docs.GetPage: 2, http_request: 0 }";
    expect(parse(flat(limits, ...agent)).config.limits).toEqual({ "docs.getPage": 2, http_request: 0 });
  });

  test.each([
    ["slack_post_message", 'Did you mean "slack.post_message"?'],
    ["slack", "slack.post_message"],
    ["github.comment", "Add it to `tools` or `skills`"],
    ["wiki.edit", "List the tools of the MCP server wiki"],
  ])("a limit on %s is refused", (name, hint) => {
    expect(errorsOf(flat(`limits: { ${name}: 1 }`, ...agent))).toEqual([expect.stringContaining(hint)]);
  });
});

describe("in a workspace", () => {
  const credential = (name, hosts, fields, isProvider = false) => ({ name, hosts, fields, isProvider });
  const workspace = {
    credentials: [
      credential("slack", ["slack.com"], ["bot_token"]),
      credential("grafana", ["grafana.example.com"], ["api_token"]),
      credential("loose", [], ["token"]),
      credential("hook", [], ["webhook_secret"]),
      credential("model", [], ["provider", "api_key", "model"], true),
    ],
    chains: { a: ["b"], b: ["a", "ops"], leaf: [], ops: ["a"] },
  };

  test.each([
    [["credentials: [slak]"], 'no credential named "slak". Did you mean "slack"?'],
    [["credentials: [loose]"], "credential add loose --force --host <host>"],
    [["credentials: [model]"], "tools never get"],
    [["provider: slack"], "not a provider credential"],
    [["provider: absent"], 'no credential named "absent"'],
    [["chain: [leaf, a]"], "cycle: ops -> a -> b -> ops"],
    [
      ['mcp: { name: docs, url: "https://example.com", credential: slack }', allow("example.com")],
      "not bound to example.com",
    ],
  ])("%s is refused", (lines, cause) => {
    expect(errorsOf(flat(...lines), workspace)).toEqual([expect.stringContaining(cause)]);
  });

  test("a webhook secret or chain target that does not exist yet only warns", () => {
    const trigger = flat(hook("source: slack"), "chain: [constructor]");
    expect(spelled(parse(trigger, workspace).warnings)).toEqual([
      expect.stringMatching(/^2: .*"slack" has a webhook_secret/),
      expect.stringMatching(/^3: No agent named "constructor"/),
    ]);
  });

  test("a credential that holds only a webhook secret needs no host", () => {
    const trigger = flat(
      hook("source: jira, credential_name: hook"),
      "credentials: [hook]",
      "provider: model",
    );
    expect(parse(trigger, workspace).warnings).toEqual([]);
  });

  test("a self-hosted service's host belongs to its skill", () => {
    const { config, warnings } = parse(
      flat("credentials: [grafana]", allow("grafana.example.com")),
      workspace,
    );
    expect([config.skills, warnings]).toEqual([["grafana"], []]);
  });
});

test("a time zone's abbreviation is refused, unless it can mean only one thing", () => {
  const inZone = (zone) => flat(`trigger: { type: cron, schedule: "0 9 * * *", timezone: ${zone} }`);
  for (const zone of ["BST", "est", "IST", "CST"])
    expect(errorsOf(inZone(zone))).toEqual([expect.stringContaining("name a place")]);
  for (const zone of ["utc", "CET", "Europe/London"]) expect(parse(inZone(zone)).warnings).toEqual([]);
});
