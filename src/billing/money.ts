/** Money is a whole number of nanodollars, exact up to nine million dollars. */
export type Nanos = number;

const NANOS_PER_DOLLAR = 1e9;

export function toNanos(dollars: number): Nanos {
  return Math.round(dollars * NANOS_PER_DOLLAR);
}

export function toDollars(nanos: Nanos): number {
  return nanos / NANOS_PER_DOLLAR;
}

/** Cents for amounts of a dollar or more; below that, as many places as a run's cost needs. */
export function formatDollars(nanos: Nanos): string {
  const size = Math.abs(nanos);
  const places = size >= NANOS_PER_DOLLAR ? 2 : size >= 1e6 ? 4 : 6;
  const digits = toDollars(size)
    .toFixed(places)
    .replace(/(\.\d\d\d*?)0+$/, "$1");
  return `${nanos < 0 ? "-" : ""}$${digits}`;
}
