import { appendFileSync, cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../support/cleanup.ts";
import { filesHolding } from "../support/files.ts";
import { parseLines, startWorld } from "./world.ts";

const { cli, api, workspaceId, cue, events, install, store } = await startWorld();
const TOKEN = "xoxb-archive-7c41e9";
const folder = join(scratchFolder(), "backup");
const BELONGINGS = "/v1/workspaces/{workspace_id}/zombies/{zombie_id}/belongings";
const belongingsIn = (workspace_id) =>
  api.call(`GET ${BELONGINGS}`, { params: { workspace_id, zombie_id: "ops" } });

await store("slack", { bot_token: TOKEN });
await install("ops", "timeout: 1m");
await install(
  "ops",
  "skills: [slack]\ntools: [cron_add]\ncredentials: [slack]\nnetwork: { allow: [slack.com] }",
);
await install("gone");
await cli.json(["kill", "gone"]);
const schedule = { schedule: "0 9 * * 1", timezone: "Europe/Berlin", message: "Look at the week." };
await cli.json(["steer", "ops", cue({ toolCalls: [{ name: "cron_add", arguments: schedule }] })]);
await cli.json(["grant", "delete", "--zombie", "ops", "slack"]);
await cli.json(["workspace", "cap", "--daily", "20"]);
const notes = Array.from({ length: 300 }, (_, n) => ({
  key: `note-${n}`,
  content: `naïve 🛰 ${n}`,
  tags: ["a"],
}));
const params = { workspace_id: workspaceId, zombie_id: "ops" };
await api.call(`POST ${BELONGINGS}`, { params, body: { memories: notes.slice(0, 150) } });
const shared = { key: "runbook", content: "Roll back first.", category: "workspace" };
await api.call(`POST ${BELONGINGS}`, { params, body: { memories: [...notes.slice(150), shared] } });

describe("export and import", () => {
  it("writes a private folder with the history, and no secret", async () => {
    expect(await cli.json(["export", folder])).toMatchObject({ events: 1, credentials: [{ name: "slack" }] });
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    expect(filesHolding(folder, TOKEN)).toEqual([]);
    expect(parseLines(readFileSync(join(folder, "agents/ops/events.jsonl"), "utf8"))).toMatchObject([
      { status: "processed", trail: [{ name: "cron_add" }] },
    ]);
    expect((await cli.run(["export", folder])).stderr).toContain("is not empty");
  });

  it("changes nothing while a credential is missing or a name is another agent's", async () => {
    await cli.json(["workspace", "add", "crowded"]);
    expect((await cli.run(["import", folder])).stderr).toContain("lacks slack (bot_token; for slack.com)");
    await store("slack", { bot_token: TOKEN });
    await install("ops");
    expect((await cli.run(["import", folder])).stderr).toContain("another agent named ops");
    expect((await cli.json(["workspace", "show"])).caps.daily_dollars).toBeNull();
  });

  it("brings the agents back stopped, with all that they had", async () => {
    await cli.json(["workspace", "add", "new-home"]);
    await store("slack", { bot_token: TOKEN });
    expect(await cli.json(["import", folder])).toMatchObject({
      agents: [{ name: "ops", state: "stopped" }],
      skipped: ["gone"],
    });
    const belongings = await belongingsIn("new-home");
    expect(belongings).toEqual(await belongingsIn(workspaceId));
    expect(belongings).toMatchObject({
      memories: notes,
      schedules: [schedule],
      grants: [{ service: "slack", status: "revoked" }],
    });
    expect((await cli.json(["memory", "show", "ops", "runbook"])).content).toBe(shared.content);
    expect((await cli.json(["workspace", "show"])).caps.daily_dollars).toBe(20);
  });

  it("brings history back, which new events do not disturb", async () => {
    const [old] = parseLines(readFileSync(join(folder, "agents/ops/events.jsonl"), "utf8"));
    const { zombie_id, workspace_id, ...kept } = old;
    await cli.json(["resume", "ops"]);
    await cli.json(["steer", "ops", "Still there?"]);
    expect(await events("ops")).toMatchObject([{ response_text: "All is well." }, kept]);
    const params = { workspace_id: "new-home", zombie_id: "ops", event_id: old.event_id };
    const shown = await api.call("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events/{event_id}", {
      params,
    });
    expect(shown).toMatchObject(kept);
    expect(shown.zombie_id).not.toBe(zombie_id);

    expect((await cli.json(["versions", "ops"])).items).toMatchObject([
      { version: old.version },
      { version: 1 },
    ]);
    expect((await cli.json(["diff", "ops"])).patch).toContain("-timeout: 1m");
  });

  it("can be run again, and then overwrites nothing", async () => {
    const memories = "POST /v1/workspaces/{workspace_id}/zombies/{zombie_id}/memories";
    const home = { workspace_id: "new-home", zombie_id: "ops" };
    await api.call(memories, { params: home, body: { key: "note-1", content: "Learned since." } });
    await cli.json(["import", folder]);
    expect((await cli.json(["memory", "show", "ops", "note-1"])).content).toBe("Learned since.");
    expect((await belongingsIn("new-home")).schedules).toHaveLength(1);
    expect(await events("ops")).toHaveLength(2);
    expect(await cli.json(["rollback", "ops"])).toMatchObject({ version: 3, restores: 1 });
  });

  it("keeps a long number in a tool's arguments exact, in and out", async () => {
    const [edited, again] = [join(scratchFolder(), "edited"), join(scratchFolder(), "again")];
    cpSync(folder, edited, { recursive: true });
    const history = (root) => join(root, "agents/ops/events.jsonl");
    const id = '"id":7615900000000001231,';
    writeFileSync(history(edited), readFileSync(history(edited), "utf8").replace('"arguments":{', `$&${id}`));
    await cli.json(["workspace", "add", "exact"]);
    await store("slack", { bot_token: TOKEN });
    await cli.json(["import", edited]);
    await cli.json(["export", again]);
    expect(readFileSync(history(again), "utf8")).toContain(id);
  });

  it("names what is wrong with a folder", async () => {
    expect((await cli.run(["import", scratchFolder()])).stderr).toContain("not a finished export");
    appendFileSync(join(folder, "agents/ops/events.jsonl"), '\n{"event_id": "cut sh');
    expect((await cli.run(["import", folder])).stderr).toContain("events.jsonl:3");
    rmSync(join(folder, "agents/ops"), { recursive: true });
    expect((await cli.run(["import", folder])).stderr).toContain("to leave that agent out");
    const manifest = join(folder, "workspace.json");
    writeFileSync(manifest, readFileSync(manifest, "utf8").replace('"ops"', '"../ops"'));
    expect(await cli.run(["import", folder])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("workspace.json, at agents.1.name"),
    });
  });
});

it("the audit log says who changed what, without a secret", async () => {
  const { stdout } = await cli.run(["audit", "--limit", "200"]);
  expect(stdout).toMatch(/\S+@\S+ +Add a credential +name: slack/);
  expect(stdout).toMatch(/Change an agent's state or files +status: killed · agent: gone/);
  expect(stdout).not.toContain(TOKEN);
});

it("imports agents that chain to each other, whichever is installed first", async () => {
  await cli.json(["workspace", "add", "chained"]);
  const chains = { a: ["f"], b: ["a"], c: ["d"], d: ["b"], e: ["c", "f"], f: [] };
  for (const [name, chain] of Object.entries(chains)) await install(name, `chain: [${chain}]`);
  const backup = join(scratchFolder(), "chained");
  await cli.json(["export", backup]);

  const { workspace_id } = await cli.json(["workspace", "add", "chained-again"]);
  const { agents } = await cli.json(["import", backup]);
  expect(agents.map(({ name }) => name)).toEqual(Object.keys(chains));
  for (const [zombie_id, chain] of Object.entries(chains)) {
    const params = { workspace_id, zombie_id };
    const agent = await api.call("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}", { params });
    expect(agent).toMatchObject({ status: "stopped", permissions: { chain } });
  }
});

it.each([
  ["cycle", "chain: [b]", "The chain is a cycle: c -> b -> a -> c"],
  ["unknown", "credentials: [absent]", "absent"],
])("refuses an edited agent (%s), and finishes the import once it is mended", async (name, edit, message) => {
  await cli.json(["workspace", "add", name]);
  const keys = { a: "chain: [c]", b: "chain: [a]", c: "chain: []", d: "", e: "", f: "" };
  for (const [agent, line] of Object.entries(keys)) await install(agent, line);
  const backup = join(scratchFolder(), name);
  await cli.json(["export", backup]);
  const trigger = join(backup, "agents/c/TRIGGER.md");
  const original = readFileSync(trigger, "utf8");
  writeFileSync(trigger, original.replace("chain: []", edit));

  await cli.json(["workspace", "add", `${name}-again`]);
  expect((await cli.run(["import", backup])).stderr).toContain(message);
  writeFileSync(trigger, original);
  const { agents } = await cli.json(["import", backup]);
  expect(agents).toMatchObject(Object.keys(keys).map((agent) => ({ name: agent, state: "stopped" })));
});
