import type { VNode } from "preact";
import { relativeTime } from "../../src/wording/format.ts";

// With its zone, since it is compared with logs that are in UTC.
const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

export const formatTime = (epochMs: number): string => format.format(epochMs);

/** How long ago, or how soon; the exact time shows on hover. */
export function Time({ at }: { at: number | null }): VNode {
  if (at === null) return <span class="soft">never</span>;
  return (
    <time dateTime={new Date(at).toISOString()} title={formatTime(at)}>
      {relativeTime(at)}
    </time>
  );
}
