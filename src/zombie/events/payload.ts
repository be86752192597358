// How a whole payload is stored in its event's row. SQLite rewrites that row at each step, so it is kept small.
import { zlib } from "../../platform/zlib.ts";

const MAX_PLAIN_CHARS = 32_000;

export const NO_PAYLOAD_HINT =
  "Check the id with `zombiectl events`. Payloads are kept for 30 days and up to 256 MiB, and an imported event has none.";

let hasStoredOne = false;

/** Loading zlib would delay a cold start by more than one small payload saves, so an isolate's first stays text. */
export function packPayload(payload: string): string | Uint8Array {
  const staysText = !hasStoredOne && payload.length <= MAX_PLAIN_CHARS;
  hasStoredOne = true;
  if (staysText) return payload;
  const { zstdCompressSync, constants } = zlib();
  return zstdCompressSync(payload, { params: { [constants.ZSTD_c_compressionLevel]: 1 } });
}

export function unpackPayload(stored: string | ArrayBuffer): string {
  return typeof stored === "string" ? stored : zlib().zstdDecompressSync(stored).toString();
}
