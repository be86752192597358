import type { RequestFor } from "../../src/api/client-types.ts";
import type { EventRow } from "../../src/history/shapes.ts";
import type { AgentPath } from "./agents.ts";
import type { ApiClient } from "./api.ts";

const LIST = "GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events";

export function fetchEvents(api: ApiClient, params: AgentPath, query: RequestFor<typeof LIST>["query"]) {
  // A cursor remembers its own window.
  return api.call(LIST, { params, query: query?.cursor ? { ...query, since: undefined } : query });
}

export function fetchEvent(api: ApiClient, agent: AgentPath, event_id: string): Promise<EventRow> {
  return api.call(`${LIST}/{event_id}`, { params: { ...agent, event_id } });
}

export function isFinished({ status }: EventRow): boolean {
  return status !== "received" && status !== "awaiting_approval";
}
