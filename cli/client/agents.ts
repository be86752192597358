import type { ResponseFor } from "../../src/api/client-types.ts";
import type { ApiClient } from "./api.ts";

export type AgentSummary = ResponseFor<"GET /v1/workspaces/{workspace_id}/zombies">["items"][number];
export type AgentDetail = ResponseFor<"GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}">;

export interface AgentPath {
  workspace_id: string;
  zombie_id: string;
}

export function fetchAgent(api: ApiClient, params: AgentPath): Promise<AgentDetail> {
  return api.call("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}", { params });
}

export async function fetchAllAgents(
  api: ApiClient,
  params: { workspace_id: string },
): Promise<AgentSummary[]> {
  return (await api.call("GET /v1/workspaces/{workspace_id}/overview", { params })).agents;
}

/** Gives an agent's name for its id. An agent that is gone keeps its id. */
export async function agentNamer(api: ApiClient, workspaceIds: string[]): Promise<(id: string) => string> {
  const lists = await Promise.allSettled(
    [...new Set(workspaceIds)].map((workspace_id) => fetchAllAgents(api, { workspace_id })),
  );
  const agents = lists.flatMap((list) => (list.status === "fulfilled" ? list.value : []));
  const names = new Map(agents.map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? id;
}
