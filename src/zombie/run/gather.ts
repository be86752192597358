import pMap from "p-map";
import type { ToolResult } from "../../agent/loop.ts";
import { modelName } from "../../agent/model-name.ts";
import type { PreparedCall, Toolset } from "../../agent/toolset.ts";
import { CHARS_PER_TOKEN } from "../../agent/transcript.ts";
import { untrusted } from "../../agent/untrusted.ts";
import type { GatheredRead } from "../../bundle/config.ts";
import { Problem } from "../../errors/problem.ts";
import { lazy } from "../../platform/lazy.ts";
import { clip } from "../../text/clip.ts";
import { parseJson, stringifyJson } from "../../text/json.ts";
import { splitAnswer } from "../../tools/answers.ts";
import type { Outcome } from "../events/event.ts";
import { GATHER_PREFIX } from "../events/journal.ts";
import { act } from "./act.ts";
import type { Run } from "./context.ts";
import { resultsPort } from "./tool-context.ts";
import { triggerOf } from "./trigger-of.ts";

/** The part of the model's context that gathered results may take together. */
const CONTEXT_SHARE = 0.4;

export const loadTemplates = lazy(() => import("../../conditions/template.ts"));

type Variables = Record<string, unknown>;
type Gathered = GatheredRead & ToolResult;

/** What the first request says of the reads, or how the event ends if it needs no model. */
export type Gathering = { text: string } | { outcome: Outcome };

/** Makes the reads under the trigger's `gather`, and applies its `only_if`. A restarted run gets both from its journal. */
export async function gather(run: Run, tools: Toolset, capTokens: number): Promise<Gathering> {
  const { event, parts } = run;
  const payload = parseJson(parts.inbox.payloadsOf(event.seq)[0] ?? "{}");
  const { gather: reads = [], onlyIf } = (await triggerOf(run, payload)) ?? {};
  const { name = "", replay } = event.envelope;
  const variables = { payload, event: name, now: new Date(replay?.receivedAt ?? event.createdAt) };

  // All must end before a failure does, or one would write to the journal of a run that is over.
  const gathered = await pMap(reads, (read) => make(run, tools, read, variables), {
    stopOnError: false,
  }).catch((all: AggregateError) => Promise.reject(all.errors[0]));
  const text = describe(run, gathered, capTokens);
  if (!onlyIf) return { text };

  const verdict = await run.journal.remember(`${GATHER_PREFIX}(only_if)`, () =>
    decide(run, onlyIf.condition, gathered, variables),
  );
  const rule = `\`only_if\` on line ${onlyIf.line} of TRIGGER.md`;
  if (verdict === true) return { text };
  if (verdict !== false)
    return { text: `${text}\n\nYou were woken because ${rule} could not be worked out: ${verdict}`.trim() };
  return {
    outcome: {
      status: "ignored",
      cause: `${rule} is false, so no model was called.`,
      nextStep: "Nothing to do.",
    },
  };
}

async function make(run: Run, tools: Toolset, read: GatheredRead, variables: Variables): Promise<Gathered> {
  const call = await prepare(tools, read, variables);
  return {
    ...read,
    args: Object(call.args),
    ...(await act(run, `${GATHER_PREFIX}${read.name}`, call)),
  };
}

async function prepare(
  tools: Toolset,
  { tool: name, args }: GatheredRead,
  variables: Variables,
): Promise<PreparedCall> {
  const { fillTemplate } = await loadTemplates();
  const refuse = (message: string): PreparedCall => ({
    name,
    args,
    problem: new Problem("UZ-TOOL-001", message, { hint: "Correct it under `gather` in TRIGGER.md." }),
  });
  let filled: unknown;
  try {
    filled = fillTemplate(args, variables);
  } catch (error) {
    return refuse(`The arguments could not be filled in. ${(error as Error).message}.`);
  }
  const call = await tools.prepare({ id: "", name, arguments: stringifyJson(filled) });
  return "tool" in call && call.tool.effect(call.args) !== "read"
    ? refuse(`${name} can change things, so it cannot be gathered.`)
    : call;
}

/** True or false, or else the reason why it is neither. */
async function decide(
  run: Run,
  condition: string,
  reads: Gathered[],
  variables: Variables,
): Promise<boolean | string> {
  const { evaluateExpression } = await import("../../conditions/index.ts");
  const results = resultsPort(run);
  const values = reads.flatMap(({ name, tool, text, isError }) => {
    if (isError) return [];
    const { status, body } = tool === "http_request" ? splitAnswer(text) : { status: undefined, body: text };
    const value = results.valueBehind(body);
    return value === undefined ? [] : [[name, status ? { status, body: value } : value]];
  });
  try {
    const verdict = evaluateExpression(condition, { ...variables, gathered: Object.fromEntries(values) });
    return typeof verdict === "boolean" ? verdict : "it is neither true nor false.";
  } catch (error) {
    return `${(error as Error).message}.`;
  }
}

function describe(run: Run, reads: Gathered[], capTokens: number): string {
  if (reads.length === 0) return "";
  const share = Math.floor((capTokens * CHARS_PER_TOKEN * CONTEXT_SHARE) / reads.length);
  const sections = reads.map(({ name, tool, args, text, isError }) => {
    const heading = `${name}: ${modelName(tool)}${isError ? ", which failed" : ""}`;
    const shown = untrusted(`Arguments: ${clip(stringifyJson(args), 500)}\n${clip(text, share)}`);
    if (text.length <= share) return `${heading}\n${shown}`;
    resultsPort(run).store(`gathered_${name}`, text);
    return `${heading}\n${shown}\nIt is cut short. The stored result "gathered_${name}" has all of it.`;
  });
  return ["These reads were made for you:", ...sections].join("\n\n");
}
