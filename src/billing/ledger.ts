import type { Nanos } from "./money.ts";

const DAY_MS = 24 * 3_600_000;
const BUCKET_MS = 15 * 60_000;

/** Spend in the rolling day and the calendar month (UTC), in a value of bounded size. */
export interface Ledger {
  /** When the month began. */
  month: number;
  monthly: Nanos;
  /** Oldest first. A bucket counts until a day after its end, so the window never errs towards overspend. */
  buckets: { endsAt: number; nanos: Nanos }[];
}

export interface Caps {
  daily?: Nanos;
  monthly?: Nanos;
}

export const EMPTY_LEDGER: Ledger = { month: 0, monthly: 0, buckets: [] };

function monthOf(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth());
}

function withinDay(ledger: Ledger, now: number): Ledger["buckets"] {
  return ledger.buckets.filter(({ endsAt }) => endsAt > now - DAY_MS);
}

export function spentIn(ledger: Ledger, now: number): Required<Caps> {
  return {
    daily: withinDay(ledger, now).reduce((sum, { nanos }) => sum + nanos, 0),
    monthly: ledger.month >= monthOf(now) ? ledger.monthly : 0,
  };
}

export function addSpend(ledger: Ledger, nanos: Nanos, now: number): Ledger {
  const buckets = withinDay(ledger, now);
  const latest = buckets.at(-1);
  const open = latest && latest.endsAt > now ? buckets.pop() : undefined;
  const endsAt = open?.endsAt ?? (Math.floor(now / BUCKET_MS) + 1) * BUCKET_MS;
  return {
    // A clock that steps back over midnight must not start the month again.
    month: Math.max(ledger.month, monthOf(now)),
    monthly: spentIn(ledger, now).monthly + nanos,
    buckets: [...buckets, { endsAt, nanos: (open?.nanos ?? 0) + nanos }],
  };
}

/** What is left under the tighter cap; Infinity when there is none. */
export function roomUnder(caps: Caps, ledger: Ledger, now: number): { cap: keyof Caps; left: Nanos } {
  const spent = spentIn(ledger, now);
  const daily = (caps.daily ?? Infinity) - spent.daily;
  const monthly = (caps.monthly ?? Infinity) - spent.monthly;
  return monthly < daily ? { cap: "monthly", left: monthly } : { cap: "daily", left: daily };
}
