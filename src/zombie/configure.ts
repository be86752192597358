import { declaredServices } from "../agent/permissions.ts";
import type { AgentConfig, BundleFiles } from "../bundle/config.ts";
import { retire } from "./lifecycle.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { checkMove } from "./states.ts";
import type { Zombie } from "./zombie.ts";

/** Switches to new files in one commit. A run in flight keeps what it began with. */
export function adopt(zombie: Zombie, files: BundleFiles, config: AgentConfig, settings: Settings): void {
  checkMove(config.name, zombie.profile.status);
  zombie.update({ files, config, settings });
  zombie.grants.declare(declaredServices(config, settings.credentials));
  zombie.schedules.declare(
    config.triggers.filter((trigger) => trigger.type === "cron"),
    Date.now(),
  );
  zombie.alarm.rearm();
}

/** Takes a fresh copy of the agent's credentials and provider. */
export async function refresh(zombie: Zombie): Promise<void> {
  const { env, profile, grants } = zombie;
  const settings = await loadSettings(env, profile, profile.config, grants.further);
  zombie.update({ settings });
  if (settings.workspaceDeleted) {
    retire(zombie);
    await zombie.flushSoon();
  } else grants.declare(declaredServices(profile.config, settings.credentials));
}
