import { distance } from "fastest-levenshtein";
import { suggest } from "./diagnostics.ts";
import type { Located } from "./entry.ts";
import type { EventNames } from "./parse-context.ts";

/** Stricter than the usual suggestion, since a name that is not listed may well be a real one. */
const MAX_TYPO_DISTANCE = 2;

/** What to write in place of a name that the sender never uses. Undefined when it may use that name. */
function correctionOf(name: string, { actionsByType, hasOtherTypes }: EventNames): string | undefined {
  const [type = "", action] = name.toLowerCase().split(/\.(.*)/);
  const types = Object.keys(actionsByType);
  if (!types.includes(type)) {
    const isMistake = !hasOtherTypes || types.some((known) => distance(known, type) <= MAX_TYPO_DISTANCE);
    return isMistake ? suggest(type, types) : undefined;
  }
  const actions = actionsByType[type] ?? "any";
  if (action === undefined || actions === "any" || actions.includes(action)) return undefined;
  const names = [type, ...actions.map((each) => `${type}.${each}`)];
  return `Use one of: ${names.join(", ")}. Test anything else, such as a conclusion, in \`filter\`.`;
}

/** Only warns, since a sender may gain events, and your own may arrive under its trigger. */
export function warnOfUnknownEvents(events: Located[], source: string, names: EventNames): void {
  for (const { value, entry } of events) {
    const correction = correctionOf(value, names);
    if (correction) entry.warn(`${source} sends no event named ${value}.`, correction);
  }
}
