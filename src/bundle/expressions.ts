import { checkExpression } from "../conditions/index.ts";
import type { Entry } from "./entry.ts";
import { text } from "./values.ts";

/** Reads a CEL expression that may use `variables`, or any name when they are undefined. */
export function readExpression(
  entry: Entry,
  variables: readonly string[] | undefined,
  wanted?: "bool",
): string | undefined {
  const source = entry.read(text(Number.POSITIVE_INFINITY, 'Write CEL, as in payload.env == "prod".'));
  const fault = source === undefined ? undefined : checkExpression(source, variables, wanted);
  if (!fault) return source;
  const names = variables
    ? `It can use ${variables.filter((name) => !name.includes(".")).join(", ")}.`
    : "It can use each field by name, and as args.<name>.";
  return entry.error(
    `${entry.path} is not valid CEL: ${fault}.`,
    entry.commentHint ?? `${names} Compare with ==, and join with && or ||.`,
  );
}
