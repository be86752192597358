import type { Env } from "../platform/env.ts";

/** Take a new stub for each call: one that has thrown stays broken. */
export function zombieOf(env: Env, zombieId: string): ReturnType<Env["ZOMBIE"]["get"]> {
  return env.ZOMBIE.getByName(zombieId);
}
