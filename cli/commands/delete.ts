import { fetchAgent } from "../client/agents.ts";
import { command } from "../frame/command.ts";
import { agentArgument, yesFlag } from "../frame/values.ts";
import { confirm } from "../input/prompts.ts";
import { done } from "../output/print.ts";

export default command({
  summary: "Erase a killed agent, its history and its webhook URLs",
  arguments: { agent: agentArgument },
  flags: { yes: yesFlag },
  examples: ["zombiectl kill platform-ops && zombiectl delete platform-ops"],
  async run({ agent, yes }, session) {
    const { id, name, status } = await fetchAgent(session.api, await session.agent(agent));
    if (!yes && status === "killed") await confirm(session, `Erase ${name} and its history?`);
    const params = await session.agent(id);
    await session.api.call("DELETE /v1/workspaces/{workspace_id}/zombies/{zombie_id}", { params });
    await session.show({ zombie_id: id, deleted: true }, () => [done(`Deleted ${name}.`)]);
  },
});
