import { packagePath } from "../../cli/local/package-files.ts";
import { printNote } from "../../cli/output/print.ts";
import { installDependencies } from "../../scripts/launcher/dependencies.js";
import { confineToLoopback } from "../confine.ts";
import { chosen, type Options } from "../options.ts";
import { PEERS_ON_WORKERD } from "./on-workerd.ts";
import { RESTATES } from "./restate.ts";
import type { Target } from "./target.ts";
import { zombieEdge } from "./zombie-edge.ts";

export const TARGETS: Target[] = [zombieEdge, ...PEERS_ON_WORKERD, ...RESTATES];

/** The peers' packages have a lockfile of their own, so that nobody else downloads them. No install script runs. */
function installPeers(): void {
  process.chdir(packagePath("bench"));
  installDependencies();
  process.chdir(packagePath("."));
}

/** The chosen targets, ready to start. */
export function prepareTargets(options: Options): Target[] {
  const targets = chosen(TARGETS, options, options.profile ? [zombieEdge] : TARGETS);
  if (targets.some((target) => target !== zombieEdge)) installPeers();
  // Restate's server asks GitHub for its latest release at every start, and no setting stops that.
  const others = targets.filter((target) => !RESTATES.includes(target));
  if (others.length === targets.length || confineToLoopback()) return targets;
  if (RESTATES.some(({ name }) => options.only.includes(name))) return targets;
  printNote(
    "Restate is left out, since this machine cannot keep it from calling GitHub. Name it in --only to allow that.",
  );
  return others;
}
