import jsep from "jsep";
import { Problem } from "../errors/problem.ts";

type Operation = (...values: number[]) => number;

const sum: Operation = (...values) => values.reduce((total, value) => total + value, 0);
const mean: Operation = (...values) => sum(...values) / values.length;
const median: Operation = (...values) =>
  mean(...values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1));
/** Halves go away from zero, and 1.005 counts as a half although its double is just below one. */
const round: Operation = (value, digits = 0) =>
  (Math.sign(value) * Math.round(withoutNoise(Math.abs(value) * 10 ** digits))) / 10 ** digits;

const CONSTANTS = new Map(Object.entries({ pi: Math.PI, e: Math.E }));

const OPERATORS = new Map<string, Operation>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => a / b],
  ["%", (a, b) => a % b],
  ["**", Math.pow],
]);

const { abs, floor, ceil, trunc, sqrt, exp, log: ln, log2, log10, sin, cos, tan, min, max, pow } = Math;
const FUNCTIONS = new Map([
  ...taking(1, 1, { abs, floor, ceil, trunc, sqrt, exp, ln, log2, log10, sin, cos, tan }),
  ...taking(1, 2, { round }),
  ...taking(2, 2, { pow }),
  ...taking(1, Infinity, { min, max, sum, mean, median }),
]);

// jsep reads -2**2 as (-2)**2. Taking each power as part of its base's token binds it before any sign.
jsep.hooks.add("after-token", function (token) {
  this.gobbleSpaces();
  if (!token.node || !this.expr.startsWith("**", this.index)) return;
  this.index += 2;
  const right = this.gobbleToken() || this.throwError("Expected an exponent");
  token.node = { type: "BinaryExpression", operator: "**", left: token.node, right };
});

export function calculate(expression: string): string {
  return String(withoutNoise(evaluate(parse(expression))));
}

function parse(expression: string): jsep.Expression {
  try {
    // To jsep, `^` is XOR, and binds more loosely than `+`.
    return jsep(expression.toLowerCase().replaceAll("^", "**"));
  } catch (error) {
    throw invalid(`The expression cannot be read: ${error instanceof Error ? error.message : error}.`);
  }
}

function evaluate(expression: jsep.Expression): number {
  const value = compute(expression as jsep.CoreExpression);
  if (Number.isFinite(value)) return value;
  throw invalid(
    "The expression has no finite value: look for a division by zero, an overflow or a negative root.",
  );
}

function compute(node: jsep.CoreExpression): number {
  if (node.type === "Literal" && typeof node.value === "number") return node.value;
  if (node.type === "Identifier") return lookUp(CONSTANTS, node.name, "constant");
  if (node.type === "UnaryExpression" && "+-".includes(node.operator)) {
    return (node.operator === "-" ? -1 : 1) * evaluate(node.argument);
  }
  if (node.type === "BinaryExpression") {
    return lookUp(OPERATORS, node.operator, "operator")(evaluate(node.left), evaluate(node.right));
  }
  if (node.type === "CallExpression" && node.callee.type === "Identifier") {
    const { operation, fewest, most } = lookUp(FUNCTIONS, String(node.callee.name), "function");
    const { length } = node.arguments;
    if (length < fewest || length > most)
      throw invalid(`${node.callee.name}() cannot take ${length} arguments.`);
    return operation(...node.arguments.map(evaluate));
  }
  throw invalid(
    "Give one arithmetic expression, with every operator written out and no thousands separators.",
  );
}

function taking(fewest: number, most: number, operations: Record<string, Operation>) {
  return Object.entries(operations).map(([name, operation]) => [name, { operation, fewest, most }] as const);
}

function lookUp<Value>(known: ReadonlyMap<string, Value>, name: string, kind: string): Value {
  const value = known.get(name);
  if (value !== undefined) return value;
  throw invalid(`There is no ${kind} "${name}". Known: ${[...known.keys()].join(" ")}`);
}

/** A double holds 15 decimal digits for certain; past them, 0.1 + 0.2 shows its binary error. */
function withoutNoise(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}

function invalid(message: string): Problem {
  return new Problem("UZ-TOOL-001", message, { hint: "Correct the expression and try again." });
}
