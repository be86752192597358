import { closest, distance } from "fastest-levenshtein";

/** The known name that `typed` most likely meant, if any is close. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const wanted = typed.toLowerCase();
  const best = closest(wanted, known);
  return distance(wanted, best) <= Math.max(2, wanted.length / 2) ? best : undefined;
}
