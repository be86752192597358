import { parseBundle } from "../../../src/bundle/parse.ts";
import { catalog } from "../../../src/catalog.ts";

const SKILL = "You watch deploys.";

/** A flat TRIGGER.md in which `lines` start on line 2, followed by the required keys that they lack. */
export function flat(...lines: string[]): string {
  const required = ["name: ops", "trigger: { type: api }", "budget: { daily_dollars: 5 }"];
  const lacking = required.filter((key) => !lines.some((line) => line.startsWith(key.split(":")[0])));
  return ["---", ...lines, ...lacking, "---", ""].join("\n");
}

export const parse = (trigger, workspace?, skill = SKILL) =>
  parseBundle({ skill, trigger }, catalog, workspace);

export function rejected(trigger, workspace?, skill = SKILL) {
  try {
    parse(trigger, workspace, skill);
  } catch (problem) {
    if (problem.extra) return problem;
    throw problem;
  }
  throw new Error("The bundle was accepted.");
}

export const spelled = (diagnostics) =>
  diagnostics.map(({ line, message, hint }) => `${line}: ${message} ${hint}`);

export const errorsOf = (...args: Parameters<typeof rejected>) => spelled(rejected(...args).extra.errors);
