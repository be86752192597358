import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEMO_AGENT } from "../../../cli/demo/agent.ts";
import { GITHUB, SLACK } from "../../../cli/demo/credentials.ts";
import { writeBundle } from "../cli/world.ts";
import { scratchFolder } from "../support/cleanup.ts";
import { filesHolding, writeFiles } from "../support/files.ts";
import { startDev } from "../support/platform.ts";

const watched = writeBundle("watched");
const { cli, dev, stateDir } = await startDev({ args: ["--demo", "--watch", watched] });
await dev.waitFor(/^Watching/m);

test("doctor finds no fault in the demo's credentials", async () => {
  const { checks } = JSON.parse((await cli.run(["doctor", "--json"])).stdout);
  expect(checks.find(({ name }) => name === "credentials_work")).toMatchObject({ ok: true });
});

test("the demo's event becomes a case that a tightened TRIGGER.md fails, and the change is tried and undone", async () => {
  const cwd = scratchFolder();
  const run = (...args) => cli.run(args, { cwd });
  const slackPosts = () => readFileSync(join(stateDir, "demo-slack.json"), "utf8");
  const posted = slackPosts();

  const { diagnosis } = await cli.json(["incident", "show", "last"]);
  const { path, event_id } = await cli.json(["record", DEMO_AGENT, diagnosis.event_id, "--name", "deploy"], {
    cwd,
  });
  expect(path).toBe(`${DEMO_AGENT}/tests/deploy.yaml`);
  expect(filesHolding(cwd, "contains null values")).toHaveLength(1);
  for (const secret of [GITHUB.api_token, GITHUB.webhook_secret, SLACK.bot_token])
    expect(filesHolding(cwd, secret)).toEqual([]);
  const [passed, again, shown] = await Promise.all([
    run("test", DEMO_AGENT),
    run("record", DEMO_AGENT, event_id, "--name", "deploy"),
    run("events", DEMO_AGENT, event_id.slice(0, 12)),
  ]);
  expect(passed).toMatchObject({ code: 0, stdout: expect.stringContaining("SKILL.md was not exercised") });
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining("already exists") });
  expect(shown.stdout).toContain(`${event_id} v1`);
  expect(shown.stdout).toMatch(/“ALTER TABLE orders .*” from github\.failure, step \d/);

  const file = join(cwd, DEMO_AGENT, "TRIGGER.md");
  const tightened = readFileSync(file, "utf8").replace(`      - ${GITHUB.host}\n`, "");
  writeFileSync(file, tightened);
  const allowLine = tightened.split("\n").indexOf("    allow:") + 1;
  const [failed, tried, diff] = await Promise.all([
    run("test", DEMO_AGENT),
    run("replay", DEMO_AGENT, event_id, "--from", DEMO_AGENT),
    run("diff", DEMO_AGENT, "--from", DEMO_AGENT),
  ]);
  expect([failed.code, tried.code]).toEqual([1, 0]);
  expect(failed.stdout).toMatch(/deploy\.yaml:\d+ github\.failure ended in UZ-FW-001/);
  expect(failed.stdout).toContain(`TRIGGER.md line ${allowLine}`);
  expect(tried.stdout).toMatch(/^✓ memory_recall [^|]* ✓ memory_recall /m);
  expect(tried.stdout).toMatch(/^✓ github\.failure .* \| +✗ github\.failure /m);
  expect(diff.stdout).toContain(`\n-      - ${GITHUB.host}\n`);
  expect(slackPosts()).toBe(posted);

  expect((await run("install", "--from", DEMO_AGENT)).stdout).toContain("as v2");
  expect((await run("rollback", DEMO_AGENT)).stdout).toMatch(/files of v1, as v3.*\+ new host github/s);
  const [versions, undone] = await Promise.all([
    run("versions", DEMO_AGENT),
    cli.json(["diff", DEMO_AGENT, "v1"]),
  ]);
  expect(versions.stdout).toMatch(/^v3 current .* owner@\S+ +rollback to v1/m);
  expect(undone).toEqual({ from: "v1", to: "v3", patch: "" });
});

test("the question in the demo's thread becomes a case too", async () => {
  const cwd = scratchFolder();
  await cli.json(["record", DEMO_AGENT, "last", "--name", "question"], { cwd });
  expect(filesHolding(cwd, "half migrated")).toHaveLength(1);
  expect(await cli.run(["test", DEMO_AGENT], { cwd })).toMatchObject({ code: 0, stderr: "" });
});

test("dev --watch installs each save, also by rename, and keeps the last good version after a broken one", async () => {
  const file = join(watched, "TRIGGER.md");
  const good = readFileSync(file, "utf8");
  const saveByRename = (text) => {
    writeFileSync(`${file}.tmp`, text);
    renameSync(`${file}.tmp`, file);
  };

  saveByRename(good.replace("daily_dollars: 5", "daily_dollars: 6"));
  await dev.waitFor(/"version":2,.*daily budget from \$5\.00 to \$6\.00/);
  saveByRename(good.replace("budget", "budgie"));
  await dev.waitFor(/Unknown key \\"budgie.*last good version stays/s);
  writeFileSync(file, good);
  await dev.waitFor(/"name":"watched",.*"version":3,/);
});

test("dev --watch installs a runbook in a new folder", async () => {
  writeFiles(watched, { "references/db/disk.md": "Run vacuum." });
  await dev.waitFor(/"name":"watched",.*"version":4,/);
});
