import type { ZombieStatus } from "../history/shapes.ts";

export type Tone = "good" | "bad" | "warn" | "quiet";

const GOOD = ["active", "processed", "approved", "valid"];
const BAD = [
  "error",
  "killed",
  "agent_error",
  "rejected",
  "refused",
  "denied",
  "revoked",
  "auto_killed",
  "unauthorized",
];
const UNREMARKABLE = ["filtered", "duplicate", "coalesced", "ignored"];

/** What any state of anything means for the reader. */
export function toneOf(state: string): Tone {
  if (GOOD.includes(state)) return "good";
  if (BAD.includes(state)) return "bad";
  return UNREMARKABLE.includes(state) ? "quiet" : "warn";
}

/** How to get an agent that is not active working again. */
export function wayBack(name: string, status: ZombieStatus): string {
  return status === "killed"
    ? `Run \`zombiectl delete ${name}\`, then install it again.`
    : `Run \`zombiectl resume ${name}\`.`;
}
