import { createScheduledController } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, it } from "vitest";
import { markWorkspace, tellAgents } from "../../src/fleet/changes.ts";
import { database } from "../../src/platform/database.ts";
import worker from "./support/main.ts";
import { newTenant } from "./support/tenant.ts";

it("a slow telling does not clear the mark of a later change", async () => {
  const { workspaceId, tenantId, install } = await newTenant();
  const { id } = await install();
  const change = () => markWorkspace(database(env), workspaceId);
  const tell = (refresh) => tellAgents({ DB: env.DB, ZOMBIE: { getByName: () => ({ refresh }) } }, tenantId);
  await change();
  await tell(async () => {
    await tell(async () => {});
    await change();
  });

  expect(await env.DB.prepare("select untold from zombies where id = ?").bind(id).first("untold")).not.toBe(
    0,
  );
});

it("agents whose objects are gone, as after the Worker was deleted, are listed as such until installed again", async () => {
  await env.DB.exec("delete from zombies");
  const { ok, installOnGithub } = await newTenant();
  const agents = [await installOnGithub(), await installOnGithub()];
  const listed = async () => {
    await worker.scheduled(createScheduledController({ scheduledTime: Date.now() + 120_000 }), env);
    return (await ok("GET", "~/zombies")).items.map(({ status, last_event }) => [
      status,
      last_event?.error.code,
    ]);
  };
  const [working, lost] = [
    ["active", undefined],
    ["stopped", "UZ-ZMB-009"],
  ];
  expect(await listed()).toEqual([working, working]);

  for (const agent of agents) {
    await agent.inside((storage) => storage.deleteAll());
    await agent.crash();
  }
  expect(await listed()).toEqual([lost, lost]);
  await agents[0].reinstall();
  expect(await listed()).toEqual([lost, working]);
});
