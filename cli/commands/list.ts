import { command } from "../frame/command.ts";
import { pageFlags } from "../frame/values.ts";
import { localTime, state } from "../output/format.ts";
import { nextPage } from "../output/print.ts";
import { table } from "../output/table.ts";
import { NO_AGENTS } from "../views/agent.ts";

export default command({
  summary: "List the workspace's agents, newest first",
  details: "A page holds at most 100.",
  flags: pageFlags(20),
  examples: ["zombiectl list", "zombiectl list --json | jq -r '.items[].name'"],
  async run(query, session) {
    const params = await session.workspace();
    const page = await session.api.call("GET /v1/workspaces/{workspace_id}/zombies", { params, query });
    await session.show(page, async () => [
      ...(await table(page.items, NO_AGENTS, {
        name: (agent) => agent.name,
        state: (agent) => state(agent.status),
        id: (agent) => agent.id,
        installed: (agent) => localTime(agent.created_at),
      })),
      nextPage(page.cursor),
    ]);
  },
});
