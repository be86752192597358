import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { modelStandIn } from "../../../cli/demo/stand-ins/model.ts";
import { serveHosts } from "../../../cli/local/serve-hosts.ts";
import { atEnd, scratchFolder } from "../support/cleanup.ts";
import { createCli } from "../support/cli.ts";
import { writeFiles } from "../support/files.ts";

const CASE = `expect:
  facts: [disk is full]
  decoys: [redis]
  evidence: [Fill the disk]
world:
  github:
    jobs: { build: { Run make: <noise docker 20> } }
    history:
      - commit: Fill the disk
      - run: failure
        failed: { build: { Run make: the disk is full } }
`;

function agent({ skill = "Tell #ops.", extra = "", cases = { disk: CASE } } = {}) {
  const folder = join(scratchFolder(), "helper");
  writeFiles(folder, {
    "SKILL.md": `---\nname: helper\ndescription: Helps.\nversion: 1.0.0\n---\n${skill}\n`,
    "TRIGGER.md": `---
name: helper
triggers: [{ type: webhook, source: github }, { type: cron, schedule: "* * * * *" }]
skills: [github, slack]
credentials: [github, slack]
network: { allow: [api.github.com, slack.com] }
budget: { daily_dollars: 1 }
${extra}
---
`,
    ...Object.fromEntries(Object.entries(cases).map(([name, text]) => [`evals/${name}.yaml`, text])),
  });
  return folder;
}

/** "careful" follows the run to its log and posts what it finds; "hasty" guesses; "stuck" never answers. */
const model = modelStandIn({
  apiKey: "eval-test-key",
  script({ model, messages }) {
    const usage = { input: 1000, output: 100 };
    if (model === "stuck") return new Promise(() => {});
    if (model === "hasty" || messages[0].content.includes("Guess")) return { text: "Redis is down.", usage };
    const last = messages.at(-1).content;
    const call = (name, given) => ({ toolCalls: [{ name, arguments: given }], usage });
    const repository = { owner: "acme", repo: "shop" };
    const id = (pattern) => Number(pattern.exec(last)[1]);
    return [
      () => call("github_jobs", { ...repository, run_id: id(/"run_id": ?(\d+)/) }),
      () => call("github_job_logs", { ...repository, job_id: id(/"id": ?(\d+)/) }),
      () => call("slack_post_message", { channel: "#ops", text: /the disk is \w+/.exec(last)[0] }),
      () => ({ text: "Posted.", usage }),
    ][messages.filter(({ role }) => role === "assistant").length]();
  },
});
const served = await serveHosts({ "llm.example": model });
atEnd(served.close);
const ROUTE = ["--route", `llm.example=${served.routes["llm.example"]}`, "--parallel", "1"];
const cli = createCli({
  env: {
    PLATFORM_BASE_URL: "https://llm.example/v1",
    PLATFORM_API_KEY: "eval-test-key",
    PLATFORM_MODEL: "careful",
    PLATFORM_INPUT_PRICE: "1",
    PLATFORM_OUTPUT_PRICE: "10",
  },
});

describe("zombiectl eval", () => {
  it("compares models over repeats, judging the post and else the reply, with gates approved", async () => {
    const gates =
      'gates: { slack: { channel: "#ops", approvers: [U0123ABCD] }, rules: [{ tool: slack, action: post_message }] }';
    const folder = agent({ extra: `model: other\n${gates}` });
    const flags = ["--model", "hasty", "--model", "careful", "--repeat", "2", "--pass-rate", "100"];
    const [hasty, careful] = (await cli.json(["eval", folder, ...flags, ...ROUTE])).candidates;
    expect(hasty).toMatchObject({ label: "hasty", runs: 2, correct: 0, mean: { turns: 1 } });
    expect(hasty.cases[0].faults).toMatchObject([
      { line: 2, runs: 2, message: 'The answer lacks "disk is full".' },
      { line: 3, runs: 2, message: 'The answer blames "redis".' },
    ]);
    expect(careful).toMatchObject({
      correct: 2,
      difference: { estimate: 1 },
      cost_nanos: 16_000_000,
      mean: { turns: 4, input_tokens: 4000, output_tokens: 400, cost_nanos: 8_000_000 },
    });
    expect(careful.cases[0].attempts[0].answer).toBe("the disk is full");
  });

  it("judges the answer that the platform posts, without its thread's status line or its approval", async () => {
    const extra = 'incidents: { slack: "#ops" }\ngates: { rules: [{ tool: slack, action: post_message }] }';
    const [{ cases }] = (await cli.json(["eval", agent({ skill: "Guess.", extra }), ...ROUTE])).candidates;
    expect(cases[0].attempts[0]).toMatchObject({ answer: "Redis is down.", calls: ["slack.post_message"] });
  });

  it("compares two versions, and exits 1 under the pass rate", async () => {
    const flags = ["--against", agent(), "--pass-rate", "50"];
    const { code, stdout } = await cli.run(["eval", agent({ skill: "Guess." }), ...flags, ...ROUTE]);
    expect(stdout).toMatch(/disk\.yaml:3 The answer blames "redis"/);
    expect(stdout).toMatch(/helper +100% \(1 of 1\) +4 +4,000/);
    expect(stdout).toMatch(/-100 points \(too few cases to rule out chance\)\.\n +Worse at disk/);
    expect(code).toBe(1);
  });

  it("gives up on a run that does not end, and goes on to the next", async () => {
    const flags = ["--model", "stuck", "--model", "hasty", "--timeout", "5"];
    const [stuck, hasty] = (await cli.json(["eval", agent(), ...flags, ...ROUTE])).candidates;
    expect(stuck.cases[0].faults).toMatchObject([{ message: "The run took over 5s." }]);
    expect(hasty.cases[0].attempts[0].answer).toBe("Redis is down.");
  });

  it("checks the first request without a key", async () => {
    const cases = {
      given: CASE,
      missed: CASE.replace("[Fill the disk]", "[the disk is full]"),
      asked:
        "expect: { facts: [x], evidence: [What broke] }\nevent: { actor: steer, payload: { message: What broke? } }",
    };
    const report = await createCli().json(["eval", agent({ cases }), "--without-model"]);
    const outcomes = report.candidates[0].cases.map(({ name, correct }) => [name, correct]);
    expect(Object.fromEntries(outcomes)).toEqual({ asked: 1, given: 1, missed: 0 });
  });

  it("names a faulty case's line, and a missing key", async () => {
    const faulty = await cli.run(["eval", agent({ cases: { disk: CASE.replace("decoys", "decoy") } })]);
    expect(faulty).toMatchObject({ code: 2, stderr: expect.stringMatching(/disk\.yaml:3.*"decoy"/) });
    const keyless = await createCli().run(["eval", agent()]);
    expect(keyless).toMatchObject({ code: 2, stderr: expect.stringContaining("--without-model") });
  });
});

it.each(["", "credentials: [alertmanager]", 'incidents: { slack: "#incidents" }'])(
  "makes up the secrets of an agent that only a webhook wakes, with %j",
  async (extra) => {
    const folder = join(scratchFolder(), "pager");
    writeFiles(folder, {
      "SKILL.md": "Explain the alert.",
      "TRIGGER.md": `---\nname: pager\ntrigger: { type: webhook, source: alertmanager }\nbudget: { daily_dollars: 1 }\n${extra}\n---\n`,
      "evals/slow.yaml": `expect: { facts: [DbSlow], evidence: [DbSlow] }\nworld: { alertmanager: { DbSlow: { summary: slow } } }\n`,
    });
    const { code, stdout } = await createCli().run(["eval", folder, "--without-model", "--pass-rate", "100"]);
    expect(code, stdout).toBe(0);
  },
);
