import type { Buffer } from "node:buffer";

/** Loaded on first use, since that takes milliseconds and most deliveries hash nothing. */
const nodeCrypto = () => process.getBuiltinModule("node:crypto");

export function sha256(data: string | Uint8Array): Buffer {
  return nodeCrypto().hash("sha256", data, "buffer");
}

/** Compares their hashes, so that the time it takes reveals neither the secret's content nor its length. */
export function isSameSecret(given: string, expected: string): boolean {
  return nodeCrypto().timingSafeEqual(sha256(given), sha256(expected));
}
