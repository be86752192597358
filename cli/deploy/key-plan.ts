import { masterKeyVersions } from "../../src/vault/master-keys.ts";
import { CliError } from "../frame/errors.ts";
import { keyName, type MasterKey } from "./master-key.ts";
import type { Records } from "./records.ts";

export interface KeyWishes {
  rotate: boolean;
  backups: MasterKey[];
  backupIsLost: boolean;
}

/** No version is in more than one of these, so a key that the Worker has is never uploaded. */
export interface KeyPlan {
  kept: number[];
  restored: MasterKey[];
  /** The version to make. */
  fresh?: number;
  /** Those that stored credentials need, and will have to do without. */
  absent: number[];
}

/** Decides what happens to master keys, given the names of the Worker's secrets. */
export function planKeys(secrets: string[], records: Records, wishes: KeyWishes): KeyPlan {
  const kept = masterKeyVersions(Object.fromEntries(secrets.map((name) => [name, "set"]))).reverse();
  const restored = restorable(wishes.backups, records).filter(({ version }) => !kept.includes(version));
  const held = [...kept, ...restored.map(({ version }) => version)];
  const absent = records.sealedWith.filter((version) => !held.includes(version));

  const hasData = records.hasOwner || records.sealedWith.length > 0;
  const isBereft = kept.length === 0 && hasData && (held.length === 0 || absent.length > 0);
  if (isBereft && !wishes.backupIsLost) throw backupNeeded(absent);
  if (held.length > 0 && !wishes.rotate) return { kept, restored, absent };

  // A version that may have sealed something is never used again, so that its backup can still be restored.
  const lost = isBereft ? [1, ...records.claims.map(({ version }) => version)] : [];
  return { kept, restored, absent, fresh: Math.max(0, ...held, ...absent, ...lost) + 1 };
}

/** Of the keys offered, those that are this deployment's. A folder may also hold other deployments' keys. */
function restorable(backups: MasterKey[], { claims, sealedWith }: Records): MasterKey[] {
  const fitting = backups.filter(({ version, fingerprint }) => {
    const claimed = claims.find((claim) => claim.version === version);
    // A key that was uploaded by hand has no claim.
    return claimed
      ? claimed.fingerprint === fingerprint
      : claims.length === 0 || sealedWith.includes(version);
  });
  const distinct = [...new Map(fitting.map((key) => [`${key.version} ${key.fingerprint}`, key])).values()];
  const known = claims.map(({ version, fingerprint }) => `master-key-${version}-${fingerprint}.env`);
  if (backups.length > 0 && distinct.length === 0) {
    throw new CliError("BAD_BACKUP", "That backup is of another deployment's key.", {
      hint: `The names of this deployment's backups end in ${known.join(" or ")}.`,
    });
  }
  if (new Set(distinct.map(({ version }) => version)).size < distinct.length) {
    throw new CliError("BAD_BACKUP", "The backups hold different keys under one name.", {
      hint: "Pass only this deployment's files to --restore.",
    });
  }
  return distinct.sort((a, b) => a.version - b.version);
}

function backupNeeded(absent: number[]): CliError {
  const keys = absent.map(keyName).join(" and ") || "its master key";
  return new CliError(
    "BACKUP_NEEDED",
    `This deployment's data remains, but its Worker is gone or lacks ${keys}. Nothing was changed.`,
    {
      hint:
        "Run this again with `--restore <backup file or folder>`. Without a backup, `--backup-is-lost` " +
        "goes on under a new key, and every credential must be stored again.",
    },
  );
}
