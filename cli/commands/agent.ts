import { agentNamer } from "../client/agents.ts";
import { command, group } from "../frame/command.ts";
import { descriptionFlag, zombieFlag } from "../frame/values.ts";
import { pick } from "../input/pick.ts";
import { relativeTime } from "../output/format.ts";
import { done } from "../output/print.ts";
import { table } from "../output/table.ts";
import { bold, dim, withCommands } from "../output/text.ts";
import { shownOnce } from "../views/shown-once.ts";

const KEYS = "/v1/workspaces/{workspace_id}/agent-keys";

const add = command({
  summary: "Make a key that can steer and read one agent, and nothing else",
  flags: {
    zombie: { ...zombieFlag, required: true },
    name: { value: "name", description: "the key's name", required: true },
    description: descriptionFlag,
  },
  examples: ["zombiectl agent add --zombie platform-ops --name chat-bridge"],
  async run({ zombie, ...labels }, session) {
    const request = { params: await session.workspace(), body: { zombie_id: zombie, ...labels } };
    const made = await session.api.call(`POST ${KEYS}`, request);
    await session.show(made, () => [
      done("Made the key ", bold(made.name), ` for ${zombie}  `, dim(made.agent_id)),
      ...shownOnce(made.key, `Use it as ZOMBIE_API_KEY, with ZOMBIE_WORKSPACE=${made.workspace_id}.`),
    ]);
  },
});

const list = command({
  summary: "List the workspace's agent keys",
  examples: ["zombiectl agent list --workspace production"],
  async run(_, session) {
    const params = await session.workspace();
    const keys = await session.api.call(`GET ${KEYS}`, { params });
    await session.show(keys, async () => {
      const nameOf = await agentNamer(session.api, [params.workspace_id]);
      return table(
        keys.items,
        withCommands("No agent keys. For the agents themselves, run `zombiectl list`."),
        {
          name: ({ name }) => name,
          agent: ({ zombie_id }) => nameOf(zombie_id),
          id: ({ agent_id }) => agent_id,
          "last used": ({ last_used_at }) => relativeTime(last_used_at),
        },
      );
    });
  },
});

const revoke = command({
  summary: "Revoke an agent key, at once",
  arguments: { key: { description: "the key's name or id" } },
  examples: ["zombiectl agent delete chat-bridge"],
  async run({ key }, session) {
    const params = await session.workspace();
    const { items } = await session.api.call(`GET ${KEYS}`, { params });
    const { agent_id, name } = pick(items, key, {
      noun: "agent key",
      listedBy: "zombiectl agent list",
      identify: ({ agent_id, name }) => [agent_id, name],
    });
    await session.api.call(`DELETE ${KEYS}/{agent_id}`, { params: { ...params, agent_id } });
    await session.show({ deleted: true, agent_id }, () => [done(`Revoked ${name}.`)]);
  },
});

export default group("Give outside programs a key to one agent", { add, list, delete: revoke });
