import { Buffer } from "node:buffer";
import { Problem } from "../errors/problem.ts";

interface Keys {
  MASTER_KEYS: string;
}

/** Where a sealed value belongs. It opens nowhere else. */
interface Place {
  /** A workspace id, or another namespace with a key of its own. */
  scope: string;
  name: string;
}

const MOST_CACHED_KEYS = 1000;
const derived = new Map<string, CryptoKey>();

function masterKeys(env: Keys): Map<number, string> {
  const entries = env.MASTER_KEYS.split(",").map((entry): [number, string] => {
    const [, version, key] = /^(\d+):([\w+/-]{43}=?)$/.exec(entry.trim()) ?? [];
    if (!key) throw new Problem("UZ-INTERNAL-004", "MASTER_KEYS must read `1:<32 bytes in base64>`.");
    return [Number(version), key];
  });
  return new Map(entries);
}

async function scopeKey(masterKey: string, scope: string): Promise<CryptoKey> {
  const cached = derived.get(`${masterKey}/${scope}`);
  if (cached) return cached;
  const master = await crypto.subtle.importKey("raw", Buffer.from(masterKey, "base64"), "HKDF", false, [
    "deriveKey",
  ]);
  const key = await crypto.subtle.deriveKey(
    {
      name: "HKDF",
      hash: "SHA-256",
      salt: new Uint8Array(),
      info: Buffer.from(`zombie-edge/vault/${scope}`),
    },
    master,
    { name: "AES-GCM", length: 256 },
    false,
    ["encrypt", "decrypt"],
  );
  if (derived.size >= MOST_CACHED_KEYS) derived.clear();
  derived.set(`${masterKey}/${scope}`, key);
  return key;
}

function cipher({ scope, name }: Place, iv: Uint8Array): SubtleCryptoEncryptAlgorithm {
  return { name: "AES-GCM", iv, additionalData: Buffer.from(JSON.stringify([scope, name])) };
}

/** Encrypts under the newest master key, as `v1.<master key version>.<nonce>.<ciphertext>`. */
export async function seal(env: Keys, place: Place, text: string): Promise<string> {
  const [version, masterKey] = [...masterKeys(env)].reduce((newest, entry) =>
    entry[0] > newest[0] ? entry : newest,
  );
  const iv = crypto.getRandomValues(Buffer.alloc(12));
  const data = await crypto.subtle.encrypt(
    cipher(place, iv),
    await scopeKey(masterKey, place.scope),
    Buffer.from(text),
  );
  return ["v1", version, iv.toString("base64url"), Buffer.from(data).toString("base64url")].join(".");
}

export async function unseal(env: Keys, place: Place, sealed: string): Promise<string> {
  const [, version, iv = "", data = ""] = sealed.split(".");
  const masterKey = masterKeys(env).get(Number(version));
  const failure = `"${place.name}" does not open with master key ${version}.`;
  if (!masterKey) throw new Problem("UZ-VAULT-003", failure);
  const key = await scopeKey(masterKey, place.scope);
  try {
    const algorithm = cipher(place, Buffer.from(iv, "base64url"));
    return Buffer.from(
      await crypto.subtle.decrypt(algorithm, key, Buffer.from(data, "base64url")),
    ).toString();
  } catch (cause) {
    throw new Problem("UZ-VAULT-003", failure, { cause });
  }
}
