import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { masterKey, masterKeyVersions } from "../../src/vault/master-keys.ts";
import { CliError } from "../frame/errors.ts";
import { readText } from "../input/read-text.ts";

export interface MasterKey {
  version: number;
  /** The Worker secret that holds it. */
  name: string;
  value: string;
  /** Safe to store and show. */
  fingerprint: string;
}

export function keyName(version: number): string {
  return `MASTER_KEY_${version}`;
}

function keyOf(version: number, value: string): MasterKey {
  const digest = createHash("sha256").update(Buffer.from(value, "base64")).digest("hex");
  return { version, name: keyName(version), value, fingerprint: digest.slice(0, 12) };
}

export function makeKey(version: number): MasterKey {
  return keyOf(version, randomBytes(32).toString("base64"));
}

/** Each key has a file name of its own, so no backup is ever written over. */
export function backupPath(
  folder: string,
  deployment: string,
  { version, fingerprint }: Pick<MasterKey, "version" | "fingerprint">,
): string {
  return join(folder, `${deployment}-master-key-${version}-${fingerprint}.env`);
}

/** Returns once the file is on the disk. */
export function writeBackup(path: string, deployment: string, key: MasterKey): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const text = [
    `# Opens the credentials of the zombie-edge deployment "${deployment}". Keep it secret.`,
    `# To restore it: zombiectl deploy --name ${deployment} --restore <this file>`,
    `${key.name}=${key.value}`,
  ];
  writeFileAtomic.sync(path, `${text.join("\n")}\n`, { mode: 0o600 });
}

/** The keys in a backup file, in a folder of them, or on standard input (`-`). */
export async function readBackups(path: string): Promise<MasterKey[]> {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const files = isFolder
    ? readdirSync(path).flatMap((file) => (file.endsWith(".env") ? join(path, file) : []))
    : [path];
  const keys = (await Promise.all(files.map(readKeys))).flat();
  if (keys.length > 0) return keys;
  throw badBackup(`${path} holds no master key.`);
}

async function readKeys(file: string): Promise<MasterKey[]> {
  const variables = parseEnv(await readText(file)) as Record<string, string>;
  return masterKeyVersions(variables).map((version) => {
    try {
      return keyOf(version, masterKey(variables, version));
    } catch {
      throw badBackup(`${keyName(version)} in ${file} is damaged.`);
    }
  });
}

function badBackup(message: string): CliError {
  return new CliError("BAD_BACKUP", message, {
    hint: "A backup has a line such as MASTER_KEY_1=…, with 44 characters after the equals sign.",
  });
}
