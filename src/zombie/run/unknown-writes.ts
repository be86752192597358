import { createHash } from "node:crypto";
import type { Run } from "./context.ts";

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function fingerprintOf({ name, args }: { name: string; args: unknown }): string {
  return createHash("sha256")
    .update(JSON.stringify([name, args], withSortedKeys))
    .digest("base64");
}

/** The writes that may or may not have taken effect, in this run and in those that it continues. */
export function unknownWrites({ event, journal }: Pick<Run, "event" | "journal">): string[] {
  const own = journal.calls.filter(({ status }) => status === "unknown").map(fingerprintOf);
  return [...(event.envelope.carry?.unknownWrites ?? []), ...own];
}
