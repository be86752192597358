/** The nearest-rank percentile, for `share` above 0 and up to 1. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

/** Such as `2,070 (1,980 to 2,110)`. */
export function medianAndSpread(values: number[]): string {
  return `${figure(percentile(values, 0.5))} (${figure(Math.min(...values))} to ${figure(Math.max(...values))})`;
}
