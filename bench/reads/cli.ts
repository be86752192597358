import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../cli/local/package-files.ts";
import type { Platform } from "../platform.ts";

/** Runs Node in the CLI's environment, and gives what it printed. A failure throws. */
export async function node({ workerd, token, folder, params }: Platform, ...args: string[]): Promise<string> {
  const env = {
    ZOMBIE_API_URL: workerd.origin,
    ZOMBIE_TOKEN: token,
    ZOMBIE_WORKSPACE: params.workspace_id,
    ZOMBIE_STATE_DIR: join(folder, "cli"),
  };
  return (await promisify(execFile)(process.execPath, args, { env, maxBuffer: 2 ** 28 })).stdout;
}

export function zombiectl(platform: Platform, ...args: string[]): Promise<string> {
  return node(platform, packagePath("dist/cli/zombiectl.js"), ...args);
}
