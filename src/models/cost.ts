import type { Nanos } from "../billing/money.ts";
import type { Price, Rates, Usage } from "./types.ts";

export { worstCaseInput } from "./token-bound.ts";

const MILLION = 1_000_000n;

/** In BigInt, since a million tokens at ten dollars is already past 2^53 before the division. */
function charge(tokens: number, rate: Nanos): Nanos {
  return Number((BigInt(tokens) * BigInt(rate)) / MILLION);
}

/** What a call cost. Each term rounds down. */
export function costOf(usage: Usage, price: Price): Nanos {
  if (price.maxMarkup && usage.billed !== undefined) return usage.billed;
  const rates = price.tiers?.findLast(({ above }) => usage.input > above) ?? price;
  return (
    charge(usage.input - usage.cachedInput - usage.cacheWrite, rates.input) +
    charge(usage.cachedInput, rates.cachedInput) +
    charge(usage.cacheWrite, rates.cacheWrite) +
    charge(usage.output, rates.output)
  );
}

/** The most that a token can cost in a call whose prompt has at most `inputTokens`. */
export function dearestRates(price: Price, inputTokens: number): Pick<Rates, "input" | "output"> {
  const markup = price.maxMarkup ?? 1;
  let [input, output] = [0, 0];
  for (const rates of [price, ...(price.tiers ?? []).filter(({ above }) => inputTokens > above)]) {
    input = Math.max(input, rates.input, rates.cachedInput, rates.cacheWrite);
    output = Math.max(output, rates.output);
  }
  return { input: markup * input, output: markup * output };
}

/** No call within these token counts costs more. */
export function worstCaseCost(price: Price, inputTokens: number, outputTokens: number): Nanos {
  const { input, output } = dearestRates(price, inputTokens);
  return charge(inputTokens, input) + charge(outputTokens, output);
}

/** The largest output cap whose worst case fits in `room`; 0 when not even the prompt does. */
export function affordableOutput(price: Price, inputTokens: number, room: Nanos): number {
  const { input, output } = dearestRates(price, inputTokens);
  const left = Math.min(room, Number.MAX_SAFE_INTEGER) - charge(inputTokens, input);
  if (left < 0) return 0;
  if (output === 0) return Number.MAX_SAFE_INTEGER;
  // The charge rounds down, so anything short of one more nanodollar still fits.
  const tokens = ((BigInt(left) + 1n) * MILLION - 1n) / BigInt(output);
  return Math.min(Number(tokens), Number.MAX_SAFE_INTEGER);
}
