import { isDeepStrictEqual } from "node:util";
import { keyAt } from "../../src/agent/permissions.ts";
import { modelName } from "../../src/agent/toolset.ts";
import { formatDollars } from "../../src/billing/money.ts";
import type { AgentConfig } from "../../src/bundle/config.ts";
import { quote } from "../../src/bundle/diagnostics.ts";
import type { ToolStep } from "../../src/history/shapes.ts";
import type { Run } from "../client/events.ts";
import { oneLine, plural } from "../output/format.ts";
import type { Expectations, ExpectedCall, RecordedTurn, TextRule } from "./case.ts";

const EXCERPT_CHARS = 300;

/** One way in which a run is not what its case says. `line` is the case's; `cause` names the line of TRIGGER.md. */
export interface Fault {
  line: number;
  message: string;
  cause?: string;
  next_step?: string;
}

export interface Screening {
  wakes: boolean;
  gated: boolean;
  cause?: string;
}

const isOf = (tool: string) => (call: { name: string }) => modelName(call.name) === modelName(tool);
const textOf = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
const excerpt = (value: unknown) => oneLine(textOf(value), EXCERPT_CHARS);
const why = ({ error }: Pick<ToolStep, "error">) => ({ cause: error?.message, next_step: error?.hint });
const gatesOf = (config: AgentConfig) => `See ${keyAt(config, "gates")}.`;

/** Letter case and line breaks are the model's to choose. */
function has(text: string, part: string): boolean {
  const plain = (each: string) => each.normalize().replace(/\s+/g, " ").toLowerCase();
  return plain(text).includes(plain(part).trim());
}

export function checkScreening(
  { wakes, gated }: Expectations,
  found: Screening,
  config: AgentConfig,
): Fault[] {
  if (wakes.value !== found.wakes) {
    const cause =
      found.cause ??
      `Nothing under ${keyAt(config, config.lines.trigger ? "trigger" : "triggers")} keeps it out.`;
    const message = found.wakes
      ? "The event wakes the agent, and should not."
      : "The event does not wake the agent.";
    return [{ line: wakes.line, message, cause }];
  }
  if (!found.wakes || (gated?.value ?? false) === found.gated) return [];
  const message = found.gated
    ? "The event waits for approval, and should not."
    : "The event does not wait for approval.";
  return [{ line: (gated ?? wakes).line, message, cause: gatesOf(config) }];
}

function argumentOf({ arguments: given }: ToolStep, name: string): unknown {
  return Object.entries(Object(given)).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

/** The first way in which a call is not the expected one. */
function mismatch(expected: ExpectedCall, step: ToolStep, config: AgentConfig): string | undefined {
  for (const [name, value] of Object.entries(expected.arguments)) {
    const given = argumentOf(step, name);
    // Unquoted, an id or a timestamp is read as a number.
    if (!isDeepStrictEqual(given, value) && textOf(given) !== textOf(value))
      return `Its ${name} is ${given === undefined ? "missing" : excerpt(given)}, not ${excerpt(value)}.`;
  }
  for (const [name, parts] of expected.contains) {
    const given = textOf(argumentOf(step, name));
    const missing = parts.find((part) => !has(given, part));
    if (missing !== undefined) return `Its ${name} lacks ${quote(missing)}: ${excerpt(given)}`;
  }
  if (expected.gated === undefined || expected.gated === Boolean(step.gated)) return undefined;
  return `It ${step.gated ? "waits" : "does not wait"} for approval. ${gatesOf(config)}`;
}

function checkCall(expected: ExpectedCall, { trail }: Run, config: AgentConfig): Fault[] {
  const { tool, line, times, lacks } = expected;
  const tried = trail.filter(isOf(tool));
  const made = tried.filter(({ error }) => !error);
  const forbidden = [...lacks].flatMap(([name, parts]) =>
    parts
      .filter((part) => made.some((step) => has(textOf(argumentOf(step, name)), part)))
      .map((part) => ({ line, message: `The ${name} of a ${tool} call contains ${quote(part)}.` })),
  );
  const mismatches = made.flatMap((step) => mismatch(expected, step, config) ?? []);
  const count = made.length - mismatches.length;
  if (times === undefined ? count > 0 : count === times) return forbidden;
  if (count > 0 || tried.length === 0) {
    const message =
      count > 0 ? `${tool} was called ${plural(count, "time")}, not ${times}.` : `${tool} was not called.`;
    return [{ line, message }, ...forbidden];
  }
  const reason = made.length > 0 ? { cause: mismatches.at(-1) } : why(tried.at(-1) ?? {});
  return [
    {
      line,
      message: `${tool} ${made.length > 0 ? "was not called as expected" : "did not go through"}.`,
      ...reason,
    },
    ...forbidden,
  ];
}

function checkReply({ contains, lacks }: TextRule, line: number, reply: string): Fault[] {
  return [
    ...contains.filter((part) => !has(reply, part)).map((part) => `The reply lacks ${quote(part)}.`),
    ...lacks.filter((part) => has(reply, part)).map((part) => `The reply contains ${quote(part)}.`),
  ].map((message) => ({ line, message, cause: `It was: ${excerpt(reply) || "empty"}` }));
}

export function checkRun(
  { status, calls, never, reply, maxCost }: Expectations,
  run: Run,
  config: AgentConfig,
): Fault[] {
  const isDear = maxCost && run.cost_nanos > maxCost.value;
  return [
    ...(run.status === status.value
      ? []
      : [
          { line: status.line, message: `The run ended as ${run.status}, not ${status.value}.`, ...why(run) },
        ]),
    ...calls.flatMap((call) => checkCall(call, run, config)),
    ...never.flatMap(({ value, line }) => {
      const step = run.trail.find(isOf(value));
      return step
        ? [{ line, message: `The model called ${value}.`, cause: `With: ${excerpt(step.arguments)}` }]
        : [];
    }),
    ...checkReply(reply.value, reply.line, run.response_text ?? ""),
    ...(isDear
      ? [
          {
            line: maxCost.line,
            message: `The run cost ${formatDollars(run.cost_nanos)}, over ${formatDollars(maxCost.value)}.`,
          },
        ]
      : []),
  ];
}

/** Recorded replies carry on whatever a call gives, so each call must also fare as it did then. */
export function checkAgainstRecording(turns: RecordedTurn[], { trail }: Run, config: AgentConfig): Fault[] {
  const fateOf = (code: string | undefined, gated: boolean | undefined) => {
    if (code) return `ended in ${code}`;
    return gated ? "waited for approval" : "went through";
  };
  const steps = trail.map((step) => ({ ...step, fate: fateOf(step.error?.code, step.gated) }));
  const take = (fits: (step: (typeof steps)[number]) => boolean) => {
    const index = steps.findIndex(fits);
    return index < 0 ? undefined : steps.splice(index, 1)[0];
  };
  // Reads end in any order, so those that fared the same are paired off first.
  const changed = turns
    .flatMap(({ calls }) => calls)
    .map((call) => ({ ...call, fate: fateOf(call.refused ?? call.error?.code, call.gated) }))
    .filter(({ name, fate }) => !take((step) => isOf(name)(step) && step.fate === fate));
  return changed.flatMap(({ name, line, fate, gated }) => {
    const step = take(isOf(name));
    if (!step) return [];
    const reason = !step.error && (gated || step.gated) ? { cause: gatesOf(config) } : why(step);
    return { line, message: `${name} ${step.fate}; in the recording it ${fate}.`, ...reason };
  });
}
