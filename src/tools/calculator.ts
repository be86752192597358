import { z } from "zod";
import { defineTool } from "./tool.ts";

export const calculator = defineTool({
  name: "calculator",
  description:
    "Work out an arithmetic expression: + - * / %, ^ for powers, parentheses, pi, e, and the functions " +
    "abs, round(x, digits), floor, ceil, trunc, sqrt, pow, exp, ln, log2, log10, sin, cos, tan, " +
    "min, max, sum, mean and median.",
  parameters: z.object({ expression: z.string().max(2000).describe("For example: 42 / 1300 * 100") }),
  effect: "read",
  async run({ expression }) {
    const { calculate } = await import("./arithmetic.ts");
    return calculate(expression);
  },
});
