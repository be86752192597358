import type { Operation, Usage } from "../usage.ts";

// Local workerd runs the Worker and all its objects in one isolate, so they share this.
const tally = new Map<string, Usage>();

export function count(operation: Operation, cause: string, amount = 1): void {
  if (amount === 0) return;
  const usage = tally.get(operation + cause) ?? { operation, cause, amount: 0 };
  usage.amount += amount;
  tally.set(operation + cause, usage);
}

export function countRows(store: string, statement: string, written: number, read: number): void {
  const words = statement.replaceAll('"', "").replace(/\s+/g, " ").trim();
  const cause = `${store}: ${words.slice(0, 70)}`;
  count("Rows written", cause, written);
  count("Rows read", cause, read);
}

export function takeUsage(): Usage[] {
  const usage = [...tally.values()];
  tally.clear();
  return usage;
}

// biome-ignore lint/suspicious/noExplicitAny: each wrapper names the arguments that it reads
type Method = (...args: any[]) => any;

/** Puts `around` in the place of a method. A missing one is an error: it would count as nothing. */
export function wrap(
  target: object,
  name: string,
  around: (original: Method, ...args: never[]) => unknown,
): void {
  const original: Method | undefined = Reflect.get(target, name);
  if (!original) throw new Error(`The meter found no method ${name}.`);
  Reflect.set(target, name, function (this: unknown, ...args: never[]) {
    return around(original.bind(this), ...args);
  });
}
