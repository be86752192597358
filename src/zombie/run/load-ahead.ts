import { lazy } from "../../platform/lazy.ts";
import { skills, tools } from "../../tools/lazy-tools.ts";
import type { ProfileStore } from "../config/profile-store.ts";

export const loadGather = lazy(() => import("./gather.ts"));

/** Loads what the agent's next run needs before its first model call: its provider, and the code of its `gather`. */
export async function loadAhead(profile: ProfileStore): Promise<void> {
  const keyring = await profile.keyring();
  await Promise.all([keyring.bound(), keyring.provider()]);
  const reads = profile.config.triggers.flatMap(
    (trigger) => (trigger.type !== "api" && trigger.gather) || [],
  );
  if (reads.length === 0) return;
  const gathered = [...tools, ...skills.flatMap(({ operations }) => operations)].filter(({ name }) =>
    reads.some(({ tool }) => tool === name),
  );
  const { loadTemplates } = await loadGather();
  await Promise.all([loadTemplates(), ...gathered.map((tool) => tool.load())]);
}
