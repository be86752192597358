import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";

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

export async function hmacOf({ secret, secretEncoding = "utf8", preamble, body }: Signed): Promise<Buffer> {
  const name = `${secretEncoding}:${secret}`;
  let key = keys.get(name);
  if (!key) {
    const bytes = Buffer.from(secret, secretEncoding);
    key = await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
    if (keys.size >= MAX_CACHED_KEYS) keys.clear();
    keys.set(name, key);
  }
  const message = preamble ? Buffer.concat([Buffer.from(preamble), body]) : body;
  return Buffer.from(await crypto.subtle.sign("HMAC", key, message as Uint8Array<ArrayBuffer>));
}

/** Whether any offered signature, in hex or base64, is right. A sender offers two while it rotates a secret. */
export async function isSigned(signed: Signed, offered: string[]): Promise<boolean> {
  const digest = await hmacOf(signed);
  return offered.some((signature) => {
    const bytes = Buffer.from(signature, signature.length === digest.length * 2 ? "hex" : "base64");
    return bytes.length === digest.length && timingSafeEqual(bytes, digest);
  });
}

/** What follows `prefix` in each item of a header's list. */
export function itemsAfter(prefix: string, list: string, separator: string): string[] {
  return list
    .split(separator, MAX_HEADER_ITEMS)
    .map((item) => item.trim())
    .filter((item) => item.startsWith(prefix))
    .map((item) => item.slice(prefix.length));
}
