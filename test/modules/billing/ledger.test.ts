import * as fc from "fast-check";
import { expect, it } from "vitest";
import { addSpend, EMPTY_LEDGER, spentIn } from "../../../src/billing/ledger.ts";
import { formatDollars, toDollars, toNanos } from "../../../src/billing/money.ts";

const HOUR = 3_600_000;
const spends = fc.array(fc.record({ gap: fc.nat(9 * HOUR), nanos: fc.nat(1e9) }), {
  maxLength: 300,
  size: "max",
});

it("the day never counts less than the last 24 hours, nor more than a quarter of an hour beyond; the month is exact", async () => {
  await fc.assert(
    fc.property(spends, fc.nat(30 * HOUR), (steps, wait) => {
      let now = Date.parse("2027-01-25T00:00:00Z");
      let ledger = EMPTY_LEDGER;
      const truth = steps.map(({ gap, nanos }) => {
        now += gap;
        ledger = addSpend(ledger, nanos, now);
        return { at: now, nanos };
      });
      now += wait;
      const since = (start) =>
        truth.filter(({ at }) => at >= start).reduce((sum, { nanos }) => sum + nanos, 0);
      const { daily, monthly } = spentIn(ledger, now);

      expect(daily).toBeGreaterThanOrEqual(since(now - 24 * HOUR));
      expect(daily).toBeLessThanOrEqual(since(now - 24.25 * HOUR));
      expect(monthly).toBe(since(Date.parse(`${new Date(now).toISOString().slice(0, 7)}-01T00:00:00Z`)));
      expect(ledger.buckets.length).toBeLessThanOrEqual(97);
    }),
    { seed: 7 },
  );
});

it("dollars and nanos convert without loss", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 0, max: 1e15 }), (nanos) => toNanos(toDollars(nanos)) === nanos),
    { seed: 7 },
  );
});

it.each([
  [0, "$0.00"],
  [5e9, "$5.00"],
  [1e8, "$0.10"],
  [12_345_678, "$0.0123"],
  [42_000, "$0.000042"],
  [-2.5e9, "-$2.50"],
])("%d nanos are shown as %s", (nanos, shown) => {
  expect(formatDollars(nanos)).toBe(shown);
});
