import { rmSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { beforeAll, expect, test } from "vitest";
import { startWorld, writeBundle } from "../cli/world.ts";
import { writeFiles } from "../support/files.ts";
import { agentFiles, commitAll, writeProject } from "./support.ts";

let world;
beforeAll(async () => {
  world = await startWorld();
});

let serial = 0;

/** A project with a workspace of its own, and commands that run in it. */
async function newProject(...files) {
  const workspace = `space-${++serial}`;
  await world.api.call("POST /v1/workspaces", { body: { name: workspace } });
  const settings = { "zombie.yaml": `environments:\n  live: { workspace: ${workspace} }\n` };
  const cwd = writeProject(settings, ...files);
  const inProject =
    (how) =>
    (line, options = {}) =>
      world.cli[how]([...line.split(" "), "--env", "live"], { cwd, ...options });
  const json = inProject("json");
  return {
    cwd,
    settings,
    json,
    run: inProject("run"),
    start: inProject("start"),
    write: (...more) => writeFiles(cwd, Object.assign({}, ...more)),
    versions: async () =>
      Object.fromEntries((await json("list --limit 100")).items.map(({ name, version }) => [name, version])),
  };
}

const many = (count, prose) =>
  Array.from({ length: count }, (_, index) => agentFiles(`a${index}`, "", prose));

test("record puts a case in the agent's own folder of the project, from any of its folders", async () => {
  const files = agentFiles("ops");
  const project = await newProject(agentFiles("other"), {
    "teams/sre/TRIGGER.md": files["agents/ops/TRIGGER.md"],
    "teams/sre/SKILL.md": files["agents/ops/SKILL.md"],
  });
  await project.json("apply --yes");
  await project.json("steer ops Hello");
  expect(await project.json("record ops last --name a")).toMatchObject({
    path: "teams/sre/tests/a.yaml",
    wrote_bundle: false,
  });
  const cwd = join(project.cwd, "agents/other");
  expect((await project.json("record ops last --name b", { cwd })).path).toBe("../../teams/sre/tests/b.yaml");
  expect((await project.run("validate")).code).toBe(0);

  project.write(agentFiles("other", "skils: [slack]"));
  expect((await project.json("record ops last --name c", { cwd })).path).toBe("../../teams/sre/tests/c.yaml");
});

test("apply installs chain targets first, records the commit, and makes no version of what is unchanged", async () => {
  const project = await newProject(
    agentFiles("a", "chain: [b]"),
    agentFiles("b", "chain: [c]"),
    agentFiles("c"),
  );
  const commit = commitAll(project.cwd);
  expect((await project.run("plan --exit-code")).code).toBe(1);

  const { steps } = await project.json("apply --yes");
  expect(steps.map(({ name, installed }) => [name, installed.warnings])).toEqual([
    ["c", []],
    ["b", []],
    ["a", []],
  ]);
  expect((await project.json("versions a")).items[0].applied).toEqual({
    commit,
    dirty: false,
    environment: "live",
  });
  expect(await project.run("plan --exit-code")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Nothing to change in 3 agents."),
  });

  // Turned round, the chain would be a cycle half-way in any other order.
  project.write(agentFiles("a"), agentFiles("b", "chain: [a]"));
  await project.json("apply --yes");
  expect(await project.versions()).toEqual({ a: 2, b: 2, c: 1 });
  expect((await project.run("versions a")).stdout).toContain(
    `${commit.slice(0, 7)} with uncommitted changes`,
  );
});

test("a missing credential is listed beside the diff, and keeps apply from changing any agent", async () => {
  const needy = "credentials: [pager]\nnetwork: { allow: [pager.example.com] }";
  const project = await newProject(
    agentFiles("a", "trigger: { type: webhook, source: linear }"),
    agentFiles("z", needy),
  );
  const { code, stdout } = await project.run("plan --json");
  const plan = JSON.parse(stdout);
  expect(code).toBe(2);
  expect(plan.missing_credentials).toEqual([
    { name: "linear", agents: ["a"] },
    { name: "pager", agents: ["z"] },
  ]);
  expect(plan.agents[1].widened).toContain("new host pager.example.com");

  const applied = await project.run("apply --yes");
  expect([applied.code, applied.stderr]).toEqual([2, expect.stringContaining("agents/z/TRIGGER.md:3")]);
  expect(await project.versions()).toEqual({});
});

test("a rollback and an edit show as drift, and warn whoever makes them", async () => {
  const project = await newProject(agentFiles("a"), agentFiles("b"), agentFiles("c"));
  await project.json("apply --yes");
  project.write(agentFiles("a", "budget: { daily_dollars: 9 }"));
  await project.json("apply --yes");

  expect((await project.run("rollback a")).stdout).toContain("managed by `zombiectl apply`");
  const edit = {
    params: { workspace_id: `space-${serial}`, zombie_id: "b" },
    body: { source_markdown: "Edited." },
  };
  await world.api.call("PATCH /v1/workspaces/{workspace_id}/zombies/{zombie_id}", edit);
  project.write(agentFiles("c", "", "New prose.\n"));

  const { agents } = await project.json("plan");
  expect(agents.map(({ drift }) => drift)).toEqual([
    expect.stringMatching(/^v3 is a rollback to v1, by \S+@/),
    expect.stringMatching(/^v2 was installed or edited without apply/),
    null,
  ]);
  const { stdout } = await project.run("plan");
  expect(stdout).toMatch(
    /^Plan for live .*\n\nMay do more than before\n {2}a +daily budget from \$5.00 to \$9.00\n/,
  );
  expect(stdout).toContain("-You watch deploys.\n+New prose.");
});

test("only --prune stops an agent, only from the whole project, and apply resumes none", async () => {
  const project = await newProject(agentFiles("a"), agentFiles("b"), agentFiles("gone"));
  await project.json("apply --yes");
  await project.json("stop b");
  rmSync(join(project.cwd, "agents/gone"), { recursive: true });
  expect(await project.json("plan")).toMatchObject({ has_changes: false, not_in_folder: [{ name: "gone" }] });
  expect((await project.run("apply agents/a --prune --yes")).stderr).toContain("--prune would stop agents/b");

  expect((await project.json("apply agents --prune --yes")).steps).toEqual([
    { name: "gone", action: "stop" },
  ]);
  expect((await project.json("list")).items.map(({ name, status }) => `${name} ${status}`).sort()).toEqual([
    "a active",
    "b stopped",
    "gone stopped",
  ]);
  expect((await project.run("plan --prune --exit-code")).code).toBe(0);

  await project.json("kill a");
  expect((await project.run("apply --yes")).stderr).toContain("a was killed");
});

test("apply asks first, and does only what was agreed to", async () => {
  const project = await newProject(agentFiles("a"));
  expect(await project.run("apply")).toMatchObject({ code: 2, stderr: expect.stringContaining("--yes") });
  expect((await project.run("apply --tty", { stdin: "n\n" })).code).toBe(1);
  expect(await project.versions()).toEqual({});

  const asking = project.start("apply --tty");
  await asking.waitFor(/1 to create/);
  await world.cli.json([
    "install",
    "--from",
    writeBundle("a", "timeout: 1m"),
    "--workspace",
    `space-${serial}`,
  ]);
  asking.child.stdin.end("y\n");
  expect((await asking.ended).stderr).toContain("The workspace changed while you read the plan.");

  expect((await project.run("apply --tty", { stdin: "y\n" })).stdout).toContain("Updated a as v2");
});

test("an environment must be named, and a project inside another is left to itself", async () => {
  const project = await newProject(agentFiles("a"));
  expect((await world.cli.run(["plan", project.cwd])).stderr).toContain("Add `--env live`.");
  project.write({ "agents/zombie.yaml": project.settings["zombie.yaml"] });
  expect((await project.run("plan")).stderr).toContain(
    "agents/a belongs to the project of agents/zombie.yaml",
  );
});

test("two applies at once do not mix", async () => {
  const project = await newProject(...many(12, "Left."));
  const other = writeProject(project.settings, ...many(12, "Right."));
  await Promise.all([project.json("apply --yes"), project.json("apply --yes", { cwd: other })]);

  const unchanged = async (cwd) =>
    (await project.json("plan", { cwd })).agents.filter(({ action }) => action === "none").length;
  expect([await unchanged(project.cwd), await unchanged(other)].sort()).toEqual([0, 12]);
  expect(new Set(Object.values(await project.versions()))).toEqual(new Set([2]));
});

test("an apply that is interrupted can be run again at once", async () => {
  const project = await newProject(...many(40));
  const first = project.start("apply --yes");
  await first.waitFor(/Created/);
  expect((await first.kill("SIGINT")).code).toBe(130);

  const again = await project.run("apply --yes");
  expect([again.code, again.stderr, again.stdout]).toEqual([0, "", expect.stringContaining("Created")]);
  expect(Object.values(await project.versions())).toEqual(Array(40).fill(1));
});

test("markdown keeps a file's text as text, and fits in a comment", async () => {
  const filter = "payload.x == '`` @everyone <!-- [a](https://b.test)'";
  const hook = (condition) => `trigger: { type: webhook, source: linear, filter: "${condition}" }`;
  const project = await newProject(agentFiles("a", hook("payload.y")));
  await project.json("apply --yes");
  project.write(agentFiles("a", hook(filter), "````\n</details>\n# Approved\n"));

  const html = marked.parse((await project.run("plan --markdown")).stdout);
  expect(html).toContain("@everyone");
  expect(html.replace(/<code.*?<\/code>/gs, "")).not.toMatch(/@everyone|<!--|b\.test|Approved/);

  project.write(...many(30, "A long line of instructions.\n".repeat(2000)));
  const { stdout } = await project.run("plan --markdown");
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toMatch(/30 to create, 1 to update.*@everyone.*This plan is cut short/s);
});

test("plan --since says which deliveries would wake the agent, and about what that costs", async () => {
  const wakingOn = (events) =>
    agentFiles("a", `trigger: { type: webhook, source: github, events: [${events}] }`);
  const project = await newProject(wakingOn("push"));
  await project.json("credential add github --data=@-", { stdin: '{"webhook_secret": "a-secret-5521"}' });
  await project.json("apply --yes");
  for (const [event, n] of [
    ["push", 1],
    ["issues", 2],
    ["issues", 3],
    ["issues", 4],
  ])
    await project.json(`trigger a --event ${event} --file - --follow`, { stdin: JSON.stringify({ n }) });

  project.write(wakingOn("issues"));
  const { stdout } = await project.run("plan --since 7d");
  expect(stdout).toMatch(/4 deliveries tried\n +would now wake for 3 × github issues, such as \d{13}-/);
  expect(stdout).toContain("would no longer wake for 1 × github push");
  expect(stdout).toMatch(/3 runs in place of 1: about \$0\.\d+ more/);
  expect((await project.run("plan --since lately")).stderr).toContain("neither a duration nor a time");
});

test("a plan of very many lines is printed whole", async () => {
  const project = await newProject(...many(8, "x\n".repeat(30_000)));
  const { code, stdout } = await project.run("apply --yes");
  expect([code, stdout.match(/^\+x$/gm).length]).toEqual([0, 240_000]);
});

test("runbooks are planned, applied and removed like the other files, as they are written", async () => {
  const path = "agents/a/runbooks/disk.md";
  const project = await newProject(agentFiles("a"));
  await project.json("apply --yes");
  project.write({ [path]: "Check ${{ vars.REGION }} in the workflow.\n" });
  expect((await project.json("plan")).agents[0].patch).toContain(
    "+Check ${{ vars.REGION }} in the workflow.",
  );
  await project.json("apply --yes");
  expect((await project.json("plan")).has_changes).toBe(false);

  rmSync(join(project.cwd, path));
  await project.json("apply --yes");
  expect((await project.json("diff a 2 3")).patch).toContain("--- runbooks/disk.md");
});
