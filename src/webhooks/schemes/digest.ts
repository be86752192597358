import { Buffer } from "node:buffer";

const MAX_HEADER_ITEMS = 16;
const MAX_CACHED_KEYS = 1000;
const keys = new Map<string, CryptoKey>();

/** What an HMAC covers: `preamble`, then the body's bytes as they arrived. */
interface Signed {
  secret: string;
  /** How the secret's text becomes the key's bytes. */
  secretEncoding?: "utf8" | "base64";
  preamble: string;
  body: Uint8Array;
}

async function keyOf({ secret, secretEncoding = "utf8" }: Signed): Promise<CryptoKey> {
  const name = `${secretEncoding}:${secret}`;
  let key = keys.get(name);
  if (!key) {
    const bytes = Buffer.from(secret, secretEncoding);
    key = await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, [
      "sign",
      "verify",
    ]);
    if (keys.size >= MAX_CACHED_KEYS) keys.clear();
    keys.set(name, key);
  }
  return key;
}

export async function hmacOf(signed: Signed): Promise<Buffer> {
  const { preamble, body } = signed;
  const message = preamble ? Buffer.concat([Buffer.from(preamble), body]) : body;
  return Buffer.from(
    await crypto.subtle.sign("HMAC", await keyOf(signed), message as Uint8Array<ArrayBuffer>),
  );
}

/** Compares the two HMACs in place of the bytes, so that its time reveals neither their content nor their length. */
async function isSame(key: CryptoKey, offered: Buffer, expected: Buffer): Promise<boolean> {
  const signature = await crypto.subtle.sign("HMAC", key, expected as Uint8Array<ArrayBuffer>);
  return crypto.subtle.verify("HMAC", key, signature, offered as Uint8Array<ArrayBuffer>);
}

/** Whether any offered signature, in hex or base64, is right. A sender offers two while it rotates a secret. */
export async function isSigned(signed: Signed, offered: string[]): Promise<boolean> {
  const [key, digest] = [await keyOf(signed), await hmacOf(signed)];
  for (const signature of offered) {
    const bytes = Buffer.from(signature, signature.length === 2 * digest.length ? "hex" : "base64");
    if (await isSame(key, bytes, digest)) return true;
  }
  return false;
}

/** What follows `prefix` in each item of a header's list. */
export function itemsAfter(prefix: string, list: string, separator: string): string[] {
  return list
    .split(separator, MAX_HEADER_ITEMS)
    .map((item) => item.trim())
    .filter((item) => item.startsWith(prefix))
    .map((item) => item.slice(prefix.length));
}
