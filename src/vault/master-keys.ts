import { Problem } from "../errors/problem.ts";

/** 32 bytes in base64 each. They are separate secrets because Cloudflare cannot read one back to add to it. */
export interface MasterKeys {
  [name: `MASTER_KEY_${number}`]: string | undefined;
}

const PREFIX = "MASTER_KEY_";

/** Newest first. The newest seals, and any opens what it sealed. */
export function masterKeyVersions(env: MasterKeys): number[] {
  return Object.keys(env)
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => Number(name.slice(PREFIX.length)))
    .filter((version) => env[`${PREFIX}${version}`])
    .sort((a, b) => b - a);
}

export function newestVersion(env: MasterKeys): number {
  return masterKeyVersions(env)[0] ?? 1;
}

export function masterKey(env: MasterKeys, version: number): string {
  const name = `${PREFIX}${version}` as const;
  const key = env[name]?.trim();
  if (!key) throw new Problem("UZ-VAULT-003", `This deployment has no ${name}.`);
  if (!/^[\w+/-]{43}=?$/.test(key))
    throw new Problem("UZ-INTERNAL-004", `${name} must be 32 bytes in base64.`);
  return key;
}
