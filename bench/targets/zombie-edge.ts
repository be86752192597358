import pMap from "p-map";
import { Platform } from "../platform.ts";
import { agentNames, type Target, totalOf } from "./target.ts";

const FEW_AT_ONCE = { concurrency: 4 };

export const zombieEdge: Target = {
  name: "zombie-edge",
  async start(setting) {
    const platform = await Platform.start(setting);
    const agents = await pMap(agentNames(setting.agents), (name) => platform.install(name), FEW_AT_ONCE);
    return {
      webhookUrls: agents.map(({ webhookUrl }) => webhookUrl),
      inspector: platform.workerd.inspector,
      records: async () => totalOf(await pMap(agents, (agent) => platform.records(agent), FEW_AT_ONCE)),
      watch: () => pMap(agents, (agent) => platform.watch(agent), FEW_AT_ONCE),
      stop: () => platform.stop(),
    };
  },
};
