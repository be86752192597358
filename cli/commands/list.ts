import { command } from "../frame/command.ts";
import { pageFlags } from "../frame/values.ts";
import { table } from "../output/table.ts";

export default command({
  summary: "List the workspace's agents",
  flags: pageFlags(20),
  examples: ["zombiectl list", "zombiectl list --json | jq -r '.items[].name'"],
  async run(query, session) {
    const params = await session.workspace();
    const page = await session.api.call("GET /v1/workspaces/{workspace_id}/zombies", { params, query });
    await session.show(page, () =>
      table(page.items, { name: (agent) => agent.name, id: (agent) => agent.id }),
    );
  },
});
