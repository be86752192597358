import { describe, expect, test } from "vitest";
import { withConfigJson } from "../../../src/bundle/config-json.ts";
import { errorsOf, flat, parse, rejected, spelled } from "./support.ts";

const RUNTIME = `triggers:
  - type: webhook
    source: grafana
    events: [firing]
    filter: payload.commonLabels.env == "prod"
    coalesce: { key: payload.groupKey, quiet: 45s }
  - { type: cron, schedule: "0 9 * * 1-5", timezone: Europe/Berlin, message: Morning check }
  - type: chat
tools: [http_request]
skills: [slack]
credentials: [slack, my-api]
network:
  allow: [Slack.com, "*.example.com"]
budget: { daily_dollars: 5, monthly_dollars: 29, run_dollars: 0.07 }
provider: my-anthropic
model: ""
timeout: 1m30s
context: { context_cap_tokens: auto, tool_window: 0, memory_checkpoint_every: 3 }
limits: { slack.post_message: 1 }
chain: [enricher]
mcp: [{ name: docs, url: "https://mcp.example.com/mcp", credential: docs, tools: [search] }]
gates:
  rules:
    - { tool: slack, action: post_message, condition: channel == "general" }
  anomaly_rules: [{ pattern: same_action, threshold_count: 10, threshold_window_s: 60 }]
  slack: { channel: "#ops", approvers: [U012AB] }`;

describe("layouts", () => {
  test("every key lands in the config, with the defaults filled in", () => {
    const { config, warnings } = parse(`---\nname: ops\n${RUNTIME}\n---\n\nWatches alerts.\n`);
    expect(warnings).toEqual([]);
    expect(config).toEqual({
      name: "ops",
      description: "Watches alerts.",
      instructions: "You watch deploys.",
      checksEvidence: false,
      require: { chain: [], chat: [], cron: [], webhook: [] },
      triggers: [
        {
          type: "webhook",
          source: "grafana",
          credential: "grafana",
          events: ["firing"],
          filter: 'payload.commonLabels.env == "prod"',
          coalesce: { key: "payload.groupKey", quietMs: 45_000, maxWaitMs: 300_000 },
          lines: { trigger: 4, events: 6, filter: 7 },
        },
        { type: "cron", schedule: "0 9 * * 1-5", timezone: "Europe/Berlin", message: "Morning check" },
        { type: "api" },
      ],
      authoredTriggers: [
        expect.objectContaining({ events: ["firing"] }),
        expect.anything(),
        { type: "chat" },
      ],
      tools: ["http_request"],
      skills: ["slack"],
      credentials: ["slack", "my-api", "docs"],
      allowedHosts: ["slack.com", "*.example.com"],
      budget: { daily: 5e9, monthly: 29e9, run: 70_000_000 },
      provider: "my-anthropic",
      timeoutMs: 90_000,
      context: { toolWindow: 20, memoryCheckpointEvery: 3, chunkThreshold: 0.75 },
      limits: { "slack.post_message": 1 },
      chain: ["enricher"],
      mcp: [{ name: "docs", url: "https://mcp.example.com/mcp", credential: "docs", tools: ["search"] }],
      gates: {
        timeoutMs: 3_600_000,
        rules: [
          {
            tool: "slack",
            action: "post_message",
            condition: 'channel == "general"',
            behavior: "approve",
            line: 26,
          },
        ],
        anomalyRules: [{ count: 10, windowMs: 60_000, line: 27 }],
        slack: { channel: "#ops", approvers: ["U012AB"] },
      },
      lines: expect.objectContaining({
        "network.allow": 15,
        "budget.daily_dollars": 16,
        "limits.slack.post_message": 21,
      }),
    });
  });

  test("both layouts give one config", () => {
    const { config } = parse(`---\nname: ops\nx-usezombie:\n${RUNTIME.replace(/^/gm, "  ")}\n---`);
    const same = parse(`---\nname: ops\n\n${RUNTIME}\n---`).config;
    expect(config).toEqual({ ...same, lines: { ...same.lines, "x-usezombie": 3 } });
  });

  test("a runtime key beside the block is one error", () => {
    const trigger =
      "---\nname: ops\nbudget: { daily_dollars: 1 }\nx-usezombie:\n  trigger: { type: api }\n---";
    expect(errorsOf(trigger)).toEqual([
      expect.stringMatching(/^3: budget is at the top level.*Move it inside/),
    ]);
  });

  test("a key that has slipped below the frontmatter warns, unless it is an example", () => {
    const { warnings } = parse(`${flat()}skills:\nbudget: a dollar a day\n\`\`\`\nlimits:\n\`\`\``);
    expect(spelled(warnings)).toEqual([
      expect.stringMatching(/^6: skills is below the frontmatter/),
      expect.stringMatching(/^7: budget is below the frontmatter/),
    ]);
  });

  test("an indented example in a fence, and an indented key that is no guard, give nothing", () => {
    expect(parse(`${flat()}- Like this:\n  ~~~\n  gates:\n  ~~~\n  model: any`).warnings).toEqual([]);
  });

  test.each([
    "gates:\n  rules: [{ tool: http_request }]",
    "gates:  # ask first\r\n  rules: [{ tool: http_request }]",
    "  gates:\n    rules: [{ tool: http_request }]",
    "limits: { http_request: 1 }",
    "budget: { run_dollars: 0.1 }",
    "x-usezombie:\n  gates: {}",
  ])("a guard that has slipped below the frontmatter is an error: %j", (guard) => {
    expect(errorsOf(flat() + guard)).toEqual([expect.stringMatching(/^6: \S+ is below the frontmatter/)]);
  });
});

describe("reporting", () => {
  test("every error of both files comes at once, in order, with file, line and hint", () => {
    const trigger = flat(
      "triggers:",
      "  - { type: webhook, source: github, evnts: [push], filtre: x }",
      '  - { type: cron, schedule: "61 * * * *" }',
      "tools: [http_requst, shell]",
      "budget: { daily_dollars: 0 }",
    );
    const problem = rejected(trigger, undefined, "---\nversion: 1.0\n---\nHi");
    expect(problem.code).toBe("UZ-ZMB-008");
    expect(problem.extra.errors.map(({ file, line }) => `${file}:${line}`)).toEqual([
      "SKILL.md:2",
      ...[3, 3, 4, 5, 5, 6].map((line) => `TRIGGER.md:${line}`),
    ]);
    expect(problem.message).toContain(
      'TRIGGER.md:5: Unknown tool "http_requst". Did you mean "http_request"?',
    );
    expect(problem.message.split("\n")).toHaveLength(8);
  });

  test("each missing key is named", () => {
    expect(errorsOf("---\nauthor: ops\n---").join()).toMatch(
      /name is missing.*triggers is missing.*budget is missing/,
    );
  });

  test("a flood of errors is cut to a hundred, and counted", () => {
    const problem = rejected(flat(...Array.from({ length: 500 }, (_, index) => `k${index}: 1`)));
    expect(problem.extra.errors).toHaveLength(100);
    expect(problem.message).toContain("500 errors; the first 100 are");
  });
});

describe("SKILL.md", () => {
  test("its frontmatter is not part of the instructions", () => {
    const skill =
      "---\nname: ops\ndescription: Triage\nversion: 1.2.3\ntags: [a]\n---\nDo it.\n\n---\n\nThen stop.";
    expect(parse(flat(), undefined, skill).config.instructions).toBe("Do it.\n\n---\n\nThen stop.");
  });

  test("another name is UZ-ZMB-011", () => {
    expect(rejected(flat(), undefined, "---\nname: other\n---\nHi").code).toBe("UZ-ZMB-011");
  });

  test("its model is not silently dropped", () => {
    const { config, warnings } = parse(flat(), undefined, "---\nmodel: large\n---\nHi");
    expect([config.model, warnings[0].message]).toEqual([
      undefined,
      "model in SKILL.md does not choose the model.",
    ]);
  });

  test.each([
    ["---\ndescription: Triage: failed releases\n---\nHi", /^2: .*description: "Triage: failed releases"$/],
    ["---\ntools: [calculator]\n---\nHi", /^2: "tools" has no effect in SKILL.md/],
    ["---\nname: ops\n---\n\n", /no instructions/],
    ["---\nname: ops\nHi", /^1: .*never ends/],
  ])("%j is refused", (skill, error) => {
    expect(errorsOf(flat(), undefined, skill)).toEqual([expect.stringMatching(error)]);
  });
});

describe("config_json", () => {
  const before = `${flat("tools: [calculator]")}About the agent.\n`;

  test("replaces the frontmatter, and keeps the name and the body", () => {
    const cron = { type: "cron", schedule: "*/5 * * * *", message: "a: b #c\n---\nd" };
    const json = JSON.stringify({ "x-usezombie": { triggers: [cron], budget: { daily_dollars: 0.5 } } });
    expect(parse(withConfigJson(before, json)).config).toMatchObject({
      name: "ops",
      description: "About the agent.",
      tools: [],
      triggers: [cron],
      budget: { daily: 5e8 },
    });
  });

  test.each(["{", "[]", "null", `{"a":${"[".repeat(30_000)}${"]".repeat(30_000)}}`])(
    "refuses case %#",
    (json) => {
      expect(() => withConfigJson(before, json)).toThrow(expect.objectContaining({ code: "UZ-ZMB-008" }));
    },
  );
});
