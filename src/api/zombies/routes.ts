import { actorOf } from "../../accounts/principal.ts";
import { isProblem } from "../../errors/problem.ts";
import { ERRORS } from "../../errors/registry.ts";
import { installZombie } from "../../fleet/install.ts";
import { deleteZombie } from "../../fleet/removal.ts";
import { listZombies, requireZombie } from "../../fleet/zombies.ts";
import { requireIncident } from "../../history/incidents.ts";
import { database } from "../../platform/database.ts";
import { withNames } from "../../zombie/events/next-step.ts";
import type { Answer } from "../../zombie/intake/place.ts";
import { zombieOf } from "../../zombie/stub.ts";
import { decodeCursor, toPage } from "../cursor.ts";
import { originOf } from "../origin.ts";
import { route } from "../route.ts";
import { filesOf, filesView } from "../versions/views.ts";
import { replyTo } from "../webhooks/receive.ts";
import * as contract from "./contract.ts";
import { update } from "./update.ts";
import {
  daysView,
  installedView,
  permissionsView,
  summaryFactsIn,
  summaryView,
  webhooksView,
} from "./views.ts";

const MAX_PER_PAGE = 100;

/** Each answer to a sender, as the status that history gives it. */
const OUTCOMES: Partial<Record<Answer["outcome"], string>> = {
  handshake: "ignored",
  own_work: "ignored",
  killed: "refused",
  not_active: "refused",
};

function httpStatusOf(answer: Answer): number {
  try {
    return replyTo(answer).status;
  } catch (error) {
    if (!isProblem(error)) throw error;
    return ERRORS[error.code][0];
  }
}

export const zombieRoutes = [
  route(contract.installZombie, async ({ env, http, principal, workspace, body }) => {
    const installed = await installZombie(env, workspace, filesOf(body), {
      author: actorOf(principal),
      baseUrl: originOf(http),
      status: body.status,
      firstNumber: body.version,
    });
    return installedView(env, originOf(http), installed);
  }),

  route(contract.listZombies, async ({ env, workspace, query }) => {
    const limit = Math.min(query.limit, MAX_PER_PAGE);
    const [found, facts] = await Promise.all([
      listZombies(env, workspace.id, { limit: limit + 1, before: decodeCursor(query.cursor).id }),
      summaryFactsIn(env, workspace),
    ]);
    const { items, next_cursor } = toPage(found, limit, ({ id }) => ({ id }));
    return {
      items: items.map((agent) => summaryView(agent, facts)),
      total: items.length,
      cursor: next_cursor,
    };
  }),

  route(contract.showZombie, async ({ env, http, workspace, zombie: { id } }) => {
    const { profile, schedules } = await zombieOf(env, id).describe();
    const [current, facts, webhooks] = await Promise.all([
      requireZombie(env, workspace.id, id),
      summaryFactsIn(env, workspace),
      webhooksView(env, originOf(http), profile),
    ]);
    return {
      ...summaryView(current, facts),
      ...filesView(profile.files),
      description: profile.config.description,
      webhooks,
      schedules,
      permissions: permissionsView(profile.config),
      days: daysView([current.activity]),
    };
  }),

  route(contract.updateZombie, update),

  route(contract.deleteZombie, ({ env, zombie }) => deleteZombie(env, zombie)),

  route(contract.steerZombie, async ({ env, principal, zombie, body }) => {
    const actor = `steer:${principal.kind === "person" ? principal.id : "api"}`;
    const scope = { workspaceId: zombie.workspaceId, zombieId: zombie.id };
    const incident =
      body.incident_id === undefined
        ? undefined
        : await requireIncident(database(env), scope, body.incident_id);
    const { eventId, status } = await zombieOf(env, zombie.id).steer(
      actor,
      body.message,
      incident?.incident_id,
    );
    return { status: "accepted" as const, event_id: eventId, zombie_status: status };
  }),

  route(contract.sendTestDelivery, async ({ env, zombie, body }) => {
    const answer = await zombieOf(env, zombie.id).deliverTest(body);
    const why =
      answer.outcome === "rejected"
        ? { cause: answer.failure.message, next_step: answer.failure.hint }
        : {
            cause: answer.cause,
            next_step: answer.nextStep && withNames(answer.nextStep, zombie.name, answer.eventId),
          };
    const outcome = OUTCOMES[answer.outcome] ?? answer.outcome;
    return {
      source: answer.source,
      http_status: httpStatusOf(answer),
      outcome,
      event_id: answer.eventId ?? null,
      ...why,
    };
  }),
];
