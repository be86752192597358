import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

const IN_A_NETWORK_OF_ITS_OWN = [
  "--map-root-user",
  "--net",
  "sh",
  "-c",
  'ip link set lo up && exec "$@"',
  "sh",
];

/**
 * Runs this program again where there is only loopback, and exits as it does. Returns true when
 * that is so already, and false on a machine that has no network namespaces to give.
 */
export function confineToLoopback(): boolean {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.every((address) => address?.internal)) return true;
  if (spawnSync("unshare", [...IN_A_NETWORK_OF_ITS_OWN, "true"]).status !== 0) return false;
  const { status } = spawnSync("unshare", [...IN_A_NETWORK_OF_ITS_OWN, ...process.argv], {
    stdio: "inherit",
  });
  process.exit(status ?? 1);
}
