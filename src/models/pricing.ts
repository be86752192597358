import type { Credential } from "./credential.ts";
import type { Price, ProtocolName, Rates } from "./types.ts";

/** What Anthropic and OpenAI charge for a cache write, relative to plain input. */
const CACHE_WRITE_FACTOR = 1.25;

type GivenPrices = Pick<Credential, "input_price" | "cached_input_price" | "output_price">;

/** Lays a credential's prices over the listed ones. Unknown is never free: it is `undefined`. */
export function combinePrices(
  given: GivenPrices,
  listed: Price | undefined,
  protocol: ProtocolName,
): Price | undefined {
  const { input_price: input, cached_input_price: cachedInput, output_price: output } = given;
  const inputRates = (rate: number) => ({
    input: rate,
    cachedInput: cachedInput ?? rate,
    cacheWrite: protocol === "chat" ? rate : Math.ceil(rate * CACHE_WRITE_FACTOR),
  });
  if (input !== undefined && output !== undefined) return { ...inputRates(input), output };
  if (!listed) return undefined;

  const overrides: Partial<Rates> = {
    ...(input !== undefined && inputRates(input)),
    ...(cachedInput !== undefined && { cachedInput }),
    ...(output !== undefined && { output }),
  };
  const tiers = listed.tiers?.map((tier) => ({ ...tier, ...overrides }));
  return { ...listed, ...overrides, ...(tiers && { tiers }) };
}
