import { Decimal } from "decimal.js";
import jsep from "jsep";
import { Problem } from "../errors/problem.ts";

type Operation = (...values: Decimal[]) => Decimal;

/** Decimals, since doubles get 100.1 - 100 wrong, and the difference of two nanosecond timestamps. */
const Exact = Decimal.clone({ precision: 40, maxE: 308, minE: -308, toExpPos: 30, toExpNeg: -12 });
/** Fewer than are worked with, so that 1 / 3 * 3 is 1. */
const SHOWN_DIGITS = 30;

const mean: Operation = (...values) => Exact.sum(...values).div(values.length);
const median: Operation = (...values) =>
  mean(...values.toSorted((a, b) => a.cmp(b)).slice((values.length - 1) >> 1, (values.length >> 1) + 1));
const round: Operation = (value, digits = new Exact(0)) => {
  if (digits.isInteger() && digits.abs().lte(SHOWN_DIGITS))
    return value.toNearest(Exact.pow(10, digits.neg()));
  throw new Error(`round() takes a whole number of digits, up to ${SHOWN_DIGITS}.`);
};
const native = (name: "add" | "sub" | "mul" | "div" | "mod" | "pow" | "min" | "max" | "sum"): Operation =>
  Exact[name].bind(Exact);

const CONSTANTS = new Map([
  ["pi", () => Exact.acos(-1)],
  ["e", () => Exact.exp(1)],
]);

const OPERATORS = new Map([
  ["+", native("add")],
  ["-", native("sub")],
  ["*", native("mul")],
  ["/", native("div")],
  ["%", native("mod")],
  ["**", native("pow")],
]);

const OF_ONE_VALUE = [
  "abs",
  "floor",
  "ceil",
  "trunc",
  "sqrt",
  "exp",
  "ln",
  "log2",
  "log10",
  "sin",
  "cos",
  "tan",
] as const;
const FUNCTIONS = new Map<string, [operation: Operation, fewest: number, most: number]>([
  ["round", [round, 1, 2]],
  ["pow", [native("pow"), 2, 2]],
  ["min", [native("min"), 1, Infinity]],
  ["max", [native("max"), 1, Infinity]],
  ["sum", [native("sum"), 1, Infinity]],
  ["mean", [mean, 1, Infinity]],
  ["median", [median, 1, Infinity]],
]);
for (const name of OF_ONE_VALUE) FUNCTIONS.set(name, [(value) => Exact[name](value), 1, 1]);

// jsep reads -2**2 as (-2)**2. Here a minus sign takes the whole power that follows it.
jsep.hooks.add("gobble-token", function (token) {
  if (this.char !== "-") return;
  this.index++;
  token.node = { type: "UnaryExpression", operator: "-", argument: gobblePower(this) };
});

function gobblePower(parser: jsep.HookScope): jsep.Expression {
  const left = parser.gobbleToken() || parser.throwError("Expected a value");
  parser.gobbleSpaces();
  if (!parser.expr.startsWith("**", parser.index)) return left;
  parser.index += 2;
  return { type: "BinaryExpression", operator: "**", left, right: gobblePower(parser) };
}

export function calculate(expression: string): string {
  try {
    // To jsep, `^` is XOR, and binds more loosely than `+`.
    const tree = jsep(expression.toLowerCase().replaceAll("^", "**"));
    return evaluate(tree).toSignificantDigits(SHOWN_DIGITS).toString();
  } catch (error) {
    throw new Problem("UZ-TOOL-001", error instanceof Error ? error.message : String(error), {
      hint: "Correct the expression and try again.",
    });
  }
}

function evaluate(expression: jsep.Expression): Decimal {
  const value = compute(expression as jsep.CoreExpression);
  if (value.isFinite()) return value;
  throw new Error("There is no finite value: look for a division by zero, an overflow or a negative root.");
}

function compute(node: jsep.CoreExpression): Decimal {
  if (node.type === "Literal" && typeof node.value === "number") return new Exact(node.raw);
  if (node.type === "Identifier") return lookUp(CONSTANTS, node.name, "constant")();
  if (node.type === "UnaryExpression" && node.operator === "+") return evaluate(node.argument);
  if (node.type === "UnaryExpression" && node.operator === "-") return evaluate(node.argument).neg();
  if (node.type === "BinaryExpression") {
    return lookUp(OPERATORS, node.operator, "operator")(evaluate(node.left), evaluate(node.right));
  }
  if (node.type === "CallExpression" && node.callee.type === "Identifier") {
    const [operation, fewest, most] = lookUp(FUNCTIONS, String(node.callee.name), "function");
    const { length } = node.arguments;
    if (length < fewest || length > most)
      throw new Error(`${node.callee.name}() cannot take ${length} values.`);
    return operation(...node.arguments.map(evaluate));
  }
  throw new Error(
    "Give one arithmetic expression, with every operator written out and no thousands separators.",
  );
}

function lookUp<Value>(known: ReadonlyMap<string, Value>, name: string, kind: string): Value {
  const value = known.get(name);
  if (value !== undefined) return value;
  throw new Error(`There is no ${kind} "${name}". Known: ${[...known.keys()].join(" ")}`);
}
