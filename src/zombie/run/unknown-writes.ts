import { createHash } from "node:crypto";
import type { Run } from "./context.ts";

export function fingerprintOf({ name, args }: { name: string; args: unknown }): string {
  return createHash("sha256")
    .update(JSON.stringify([name, args]))
    .digest("base64");
}

/** The writes that may or may not have taken effect, in this run and in those that it continues. */
export function unknownWrites({ event, journal }: Pick<Run, "event" | "journal">): string[] {
  const own = journal.calls.filter(({ status }) => status === "unknown").map(fingerprintOf);
  return [...(event.envelope.carry?.unknownWrites ?? []), ...own];
}
