/**
 * JSON that keeps every number exact. Use it for all JSON that others wrote: JSON.parse rounds the id
 * 7615900000000001231 to …1000. Node 20 has no access to a number's source, so this works on the text.
 */

/**
 * A number that a double cannot hold. It is a plain object, so that it crosses RPC. `String` and
 * `JSON.stringify` give its digits until it has been cloned; `stringifyJson` gives them always.
 */
export interface ExactNumber {
  $exactNumber: string;
}

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
/** A double holds any number of up to 15 digits whose exponent has up to two. */
const LONG_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;
/** Most texts have neither of these, and they are found far sooner. Spelled out, the first lets the engine skip ahead. */
const SIXTEEN_DIGITS = new RegExp("[\\d.]".repeat(16));
const LONG_EXPONENT = /\d[eE][\d+-]\d\d+(?![\w"-])/;
/** Strings are not matched whole, since one with millions of escapes would overflow the stack. */
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]{4,}/g;
const WRAPPED = /\{\s*"\$exactNumber":\s*"([\d.eE+-]+)"\s*\}/g;

/** As JSON.parse, but a number that would be rounded becomes an ExactNumber. */
export function parseJson<Value = unknown>(text: string): Value {
  const value = JSON.parse(text);
  if (!(SIXTEEN_DIGITS.test(text) || LONG_EXPONENT.test(text)) || !LONG_NUMBER.test(text)) return value;
  let isInString = false;
  const wrapped = text.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    return !isInString && isRounded(token) ? `{"$exactNumber":"${token}"}` : token;
  });
  if (wrapped.length === text.length) return value;
  return JSON.parse(wrapped, (_, member) =>
    isExactNumber(member) ? exactNumber(member.$exactNumber) : member,
  );
}

/** Undefined if `text` is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** As JSON.stringify, but an ExactNumber or a bigint is written as its digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  const json = stringifyWithBigints(value ?? null, indent);
  if (!json.includes("$exactNumber")) return json;
  return json.replace(WRAPPED, (wrapped, digits) => (NUMBER.test(digits) ? digits : wrapped));
}

export function isExactNumber(value: unknown): value is ExactNumber {
  const digits = (value as Partial<ExactNumber> | null | undefined)?.$exactNumber;
  return typeof digits === "string" && NUMBER.test(digits) && Object.keys(value as object).length === 1;
}

/** Whether a JSON value is an object or an array. */
export function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isExactNumber(value);
}

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (!isContainer(value)) return false;
  return levels === 0 || Object.values(value).some((member) => nestsDeeperThan(member, levels - 1));
}

/** A JSON value with `change` applied to each of its scalars. Parts that do not change are not copied. */
export function mapScalars(value: unknown, change: (scalar: unknown) => unknown): unknown {
  if (!isContainer(value)) return change(value);
  let copy: Record<string, unknown> | undefined;
  for (const [key, member] of Object.entries(value)) {
    const changed = mapScalars(member, change);
    if (changed === member) continue;
    copy ??= Array.isArray(value) ? Object([...value]) : { ...value };
    Object.defineProperty(copy, key, { value: changed });
  }
  return copy ?? value;
}

/** For arithmetic and YAML: a whole ExactNumber becomes a bigint, and any other the nearest double. */
export function withBigints(value: unknown): unknown {
  return mapScalars(value, (scalar) => {
    if (!isExactNumber(scalar)) return scalar;
    const digits = scalar.$exactNumber;
    return /^-?\d+$/.test(digits) ? BigInt(digits) : Number(digits);
  });
}

function isRounded(digits: string): boolean {
  if (!LONG_NUMBER.test(digits)) return false;
  const nearest = Number(digits);
  return /^-?\d+$/.test(digits) ? !Number.isSafeInteger(nearest) : String(nearest) !== digits;
}

function exactNumber(digits: string): ExactNumber {
  return Object.defineProperties(
    { $exactNumber: digits },
    {
      toString: { value: () => digits },
      toJSON: { value: () => JSON.rawJSON?.(digits) ?? { $exactNumber: digits } },
    },
  );
}

function stringifyWithBigints(value: unknown, indent: number | undefined): string {
  try {
    // A replacer makes this several times slower, and bigints are rare.
    return JSON.stringify(value, undefined, indent);
  } catch {
    const replacer = (_: string, member: unknown): unknown =>
      typeof member === "bigint" ? { $exactNumber: String(member) } : member;
    return JSON.stringify(value, replacer, indent);
  }
}
