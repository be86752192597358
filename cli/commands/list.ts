import { command } from "../frame/command.ts";
import { pageFlags } from "../frame/values.ts";

export default command({
  summary: "List the workspace's agents, newest first",
  details: "A page holds at most 100.",
  flags: pageFlags(20),
  examples: ["zombiectl list", "zombiectl list --json | jq -r '.items[].name'"],
  async run(query, session) {
    const params = await session.workspace();
    const page = await session.api.call("GET /v1/workspaces/{workspace_id}/zombies", { params, query });
    // Scripts call this in loops, so under --json no code for tables is loaded.
    await session.show(page, async () => (await import("../views/agent.ts")).agentListLines(page));
  },
});
