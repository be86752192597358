import { createHash } from "node:crypto";

const LONGEST_PLAIN_KEY = 128;

/** A key to store: readable while it is short, and a hash of the whole when it is not. */
export function scopedKey(scope: string, key: string): string {
  return key.length <= LONGEST_PLAIN_KEY
    ? `${scope}:${key}`
    : `${scope}#${createHash("sha256").update(key).digest("base64url")}`;
}
