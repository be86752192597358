import { expect, it } from "vitest";
import { scriptModel } from "./support/outside.ts";
import { bundle, newTenant } from "./support/tenant.ts";

it("each changed install is a version, which events name, and which a rollback brings back", async () => {
  const model = scriptModel([{ text: "Done." }]);
  const tenant = await newTenant();
  const agent = await tenant.install({}, "First prose.");
  expect(await agent.reinstall({}, "First prose.")).toMatchObject({ version: 1, changed: false });
  await agent.steer();
  expect(await agent.reinstall({}, "Second prose.")).toMatchObject({
    version: 2,
    changed: true,
    widened: [],
  });
  await agent.reinstall({}, "Third prose.");
  await agent.steer();

  const rollBack = (body = {}) => tenant.api("POST", `${agent.path}/rollback`, body);
  expect((await rollBack()).body).toMatchObject({ version: 4, restores: 2 });
  expect((await rollBack()).body).toMatchObject({ version: 5, restores: 1 });
  expect([(await rollBack()).body.error_code, (await rollBack({ version: 9 })).body.error_code]).toEqual([
    "UZ-ZMB-014",
    "UZ-ZMB-014",
  ]);
  await agent.steer();

  expect(model.requests.at(-1).messages[0].content).toMatch(/^First prose/);
  expect((await agent.events()).map(({ version }) => version)).toEqual([5, 3, 1]);
  expect((await tenant.ok("GET", `${agent.path}/versions`)).items[0]).toMatchObject({
    version: 5,
    is_current: true,
    author: `user:${tenant.userId}`,
  });
  expect((await tenant.ok("GET", `${agent.path}/versions/2`)).source_markdown).toBe("Second prose.");
});

it("files with a gate below the frontmatter, which 0.1.0 accepted, can be imported and brought back", async () => {
  const tenant = await newTenant();
  const files = bundle({ name: "old" });
  const slipped = { ...files, trigger_markdown: `${files.trigger_markdown}gates:\n  rules: []\n` };
  expect((await tenant.api("POST", "~/zombies", slipped)).body.error_code).toBe("UZ-ZMB-008");

  const agent = await tenant.installFiles({ ...slipped, version: 4, status: "stopped" });
  await tenant.ok("PATCH", agent.path, files);
  const { agents } = await tenant.ok("POST", "~/plans", {
    agents: [{ name: "old", ...slipped }],
    chains: {},
  });
  expect(agents[0].errors).toEqual([]);
  expect(await tenant.ok("POST", `${agent.path}/rollback`, {})).toMatchObject({
    restores: 4,
    warnings: [{ message: expect.stringContaining("below the frontmatter") }],
  });
});

it("an install says each way in which it widens the agent, and a narrower one says none", async () => {
  const tenant = await newTenant();
  await tenant.credential("svc", { token: "a-token-123", host: "b.test" });
  const narrow = {
    tools: ["http_request"],
    network: { allow: ["a.test"] },
    budget: { daily_dollars: 5, run_dollars: 1 },
    limits: { http_request: 2 },
    gates: { rules: [{ tool: "http_request", action: "POST" }] },
  };
  const agent = await tenant.install(narrow);
  const wide = {
    tools: ["http_request", "calculator"],
    credentials: ["svc"],
    network: { allow: ["a.test", "b.test"] },
    budget: { daily_dollars: 9 },
  };

  expect((await agent.reinstall(wide)).widened).toEqual([
    "new host b.test",
    "new credential svc",
    "new tool calculator",
    "daily budget from $5.00 to $9.00",
    "run budget from $1.00 to no limit",
    "limit on http_request from 2 to no limit",
    "gate removed: approve on http_request POST",
  ]);
  expect((await agent.reinstall(narrow)).widened).toEqual([]);
});
