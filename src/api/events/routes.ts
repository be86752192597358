import { Problem } from "../../errors/problem.ts";
import { requireZombie } from "../../fleet/zombies.ts";
import { findEvent, listEvents } from "../../history/events.ts";
import type { EventRow } from "../../history/shapes.ts";
import { database } from "../../platform/database.ts";
import { zombieOf } from "../../zombie/stub.ts";
import { decodeCursor, encodeCursor, toPage } from "../cursor.ts";
import type { ResponseOf } from "../operation.ts";
import { type Call, route } from "../route.ts";
import * as contract from "./contract.ts";
import { relayAsSocket } from "./relay.ts";
import { parseSince } from "./since.ts";
import { relayAsSse } from "./sse.ts";
import { withWaitingReasons } from "./waiting.ts";
import { watch } from "./watch.ts";

async function page(
  { env, workspace, query }: Call<typeof contract.listWorkspaceEvents>,
  zombieId: string | undefined,
): Promise<ResponseOf<typeof contract.listWorkspaceEvents>> {
  if (query.since && query.cursor)
    throw new Problem("UZ-REQ-001", "A cursor keeps its own time window; leave out `since`.");
  if (query.actor && query.actor_prefix)
    throw new Problem("UZ-REQ-001", "Send either `actor` or `actor_prefix`, not both.");
  const { id: before, since = query.since ? parseSince(query.since) : undefined } = decodeCursor(
    query.cursor,
  );
  const limit = query.limit + 1;
  const isFiltered = query.actor || query.actor_prefix || query.status || query.failed || query.incident_id;
  if (zombieId) await zombieOf(env, zombieId).flushFor({ before, limit: isFiltered ? undefined : limit });
  const found = await listEvents(database(env), {
    workspaceId: workspace.id,
    zombieId,
    incidentId: query.incident_id,
    actorGlob: query.actor,
    actorPrefix: query.actor_prefix,
    statuses: query.status,
    failed: query.failed && query.failed === "true",
    since,
    before,
    limit,
  });
  const positionOf = ({ event_id }: EventRow) => ({ id: event_id, since });
  const { items, next_cursor } = toPage(await withWaitingReasons(env, found), query.limit, positionOf);
  return {
    items: items.map((row) => ({
      ...row,
      cursor: encodeCursor(positionOf(row)),
    })),
    next_cursor,
  };
}

export const eventRoutes = [
  route(contract.listZombieEvents, (call) => page(call, call.zombie.id)),

  route(contract.listWorkspaceEvents, async (call) => {
    const { env, workspace, query } = call;
    return page(call, query.zombie_id && (await requireZombie(env, workspace.id, query.zombie_id)).id);
  }),

  route(contract.streamEvents, async (call) => relayAsSse(call.http, await watch(call))),

  route(contract.openEventSocket, async (call) => {
    if (call.http.req.header("upgrade")?.toLowerCase() === "websocket")
      return relayAsSocket(await watch(call));
    throw new Problem("UZ-REQ-001", "This route is a WebSocket.", {
      hint: "Upgrade the connection, or use …/events/stream.",
    });
  }),

  route(contract.showEvent, async ({ env, zombie, params: { event_id } }) => {
    const row =
      (await zombieOf(env, zombie.id).event(event_id)) ??
      (await findEvent(database(env), zombie.id, event_id));
    if (!row) throw new Problem("UZ-ZMB-012", `"${zombie.name}" has no event ${event_id}.`);
    return row;
  }),
];
