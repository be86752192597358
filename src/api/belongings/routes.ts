import { EVERY_MEMORY } from "../../memory/entry.ts";
import { zombieOf } from "../../zombie/stub.ts";
import { route } from "../route.ts";
import { addBelongings, showBelongings, showSharedMemory } from "./contract.ts";

export const belongingRoutes = [
  route(showBelongings, async ({ env, zombie }) =>
    showBelongings.response.parse(await zombieOf(env, zombie.id).belongings()),
  ),

  route(addBelongings, ({ env, zombie, body }) => zombieOf(env, zombie.id).takeBelongings(body)),

  route(showSharedMemory, async ({ env, workspace }) => {
    const newestFirst = await env.SHARED_MEMORY.getByName(workspace.id).list(EVERY_MEMORY);
    return showSharedMemory.response.parse({ memories: newestFirst.reverse() });
  }),
];
