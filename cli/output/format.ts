import { clip } from "../../src/text/clip.ts";
import { dim, green, red, type Text, yellow } from "./text.ts";

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
] as const;

const GOOD = ["active", "processed", "approved", "valid"];
const BAD = [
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

/** In the reader's time zone. */
export function localTime(epochMs: number): string {
  const shifted = new Date(epochMs - new Date(epochMs).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  const [unit, size] = UNITS.find(([, size]) => ms >= size * 2) ?? ["s", 1000];
  return `${Number((ms / size).toFixed(ms < 10_000 ? 1 : 0))}${unit}`;
}

export function relativeTime(epochMs: number | null | undefined): string {
  if (epochMs === null || epochMs === undefined) return "never";
  const ahead = epochMs - Date.now();
  if (Math.abs(ahead) < 10_000) return "just now";
  return ahead > 0 ? `in ${duration(ahead)}` : `${duration(-ahead)} ago`;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : nouns}`;
}

export function oneLine(text: string, length: number): string {
  return clip(text.replace(/\s+/g, " ").trim(), length);
}

export function indented(text: string, margin = "  "): string {
  return text.trim().replace(/^(?=.)/gm, margin);
}

/** Any state of anything, in the colour of what it means. */
export function state(name: string): Text {
  if (GOOD.includes(name)) return green(name);
  if (BAD.includes(name)) return red(name);
  return UNREMARKABLE.includes(name) ? dim(name) : yellow(name);
}
