import { beforeAll, expect, it } from "vitest";
import { mcpStandIn } from "../stand-ins/mcp.ts";
import { until } from "./support/agent.ts";
import { calls, scriptModel, serve, toolResults } from "./support/outside.ts";
import { newTenant } from "./support/tenant.ts";

const TOKEN = "mcp-token-5512";
const KEYS = {
  mcp: [{ name: "docs", url: "https://mcp.test/mcp", credential: "docs", tools: ["search", "add_note"] }],
  network: { allow: ["mcp.test"] },
};

let tenant;
beforeAll(async () => {
  tenant = await newTenant();
  await tenant.credential("docs", { token: TOKEN, host: "mcp.test" });
});

it("an MCP server's tools pass the same gates and journal as any other", async () => {
  const server = serve("mcp.test", mcpStandIn({ token: TOKEN }));
  const model = scriptModel([
    calls("docs_search", { query: "deploys" }),
    calls("docs_reindex"),
    calls("docs_add_note", { note: "Seen." }),
    { text: "Done." },
  ]);
  const agent = await tenant.install({ ...KEYS, gates: { rules: [{ tool: "docs", action: "add_note" }] } });
  const { event_id } = await agent.steer();
  const { gate_id } = await until(async () => (await tenant.ok("GET", "~/approvals")).items[0]);
  expect(server.notes).toEqual([]);
  await agent.crash();
  await tenant.ok("POST", `~/approvals/${gate_id}:approve`, {});

  const { trail } = await agent.finished(event_id);
  expect(trail.map(({ name, status }) => [name, status])).toEqual([
    ["docs.search", "ok"],
    ["docs_reindex", "denied"],
    ["docs.add_note", "ok"],
  ]);
  expect(toolResults(model.requests[1])[0]).toContain("roll back first");
  expect(server.notes).toEqual(["Seen."]);
});

it("an MCP server that is down costs the run only its tools, and the trail says so", async () => {
  serve("mcp.test", () => new Response("Down.", { status: 503 }));
  scriptModel([{ text: "Done." }]);
  expect(await (await tenant.install(KEYS)).steer()).toMatchObject({
    status: "processed",
    trail: [{ name: "docs.list_tools", status: "error" }],
  });
});
