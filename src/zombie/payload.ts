import { partsOf } from "./intake/coalesce.ts";
import type { Zombie } from "./zombie.ts";

/** The whole body of every delivery behind an event, each as JSON text. */
export function payloadsOf(zombie: Zombie, seq: number): string[] {
  return [seq, ...partsOf(zombie, seq).map((part) => part.seq)].flatMap(
    (each) => zombie.inbox.bodyOf(each) || [],
  );
}
