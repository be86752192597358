import { type Call, partsOf } from "./calls.ts";
import type { GateRule, Gates, Trigger } from "./config.ts";
import { quote, suggest } from "./diagnostics.ts";
import { type Entry, valuesOf } from "./entry.ts";
import { readExpression } from "./expressions.ts";
import { matching, oneOf, slackChannel, text, wholeNumber } from "./values.ts";

export const EVENT_TYPES = ["chat", "webhook", "cron", "chain", "continuation"];

const MAX_RULES = 100;
const HOUR_MS = 3_600_000;

/** Something that a rule can match. */
interface Target {
  tool: string;
  /** Another name for it, as the skill `http` is for `http_request`. */
  skill?: string;
  /** One that ends in `*` stands for names that are not known in advance. */
  actions: readonly string[];
  argumentNames?: readonly string[];
}

export function readGates(entry: Entry, calls: Call[], triggers: Trigger[]): Gates {
  const keys = entry.fields(["timeout_ms", "rules", "anomaly_rules", "slack"]);
  const targets = [...calls.map(callTarget), ...eventTargets(triggers, calls)];
  return {
    timeoutMs: keys.timeout_ms.read(wholeNumber(1, 7 * 24 * HOUR_MS)) ?? HOUR_MS,
    rules: keys.rules.items(MAX_RULES).flatMap((rule) => readRule(rule, targets) ?? []),
    anomalyRules: keys.anomaly_rules.items(MAX_RULES).map(readAnomalyRule),
    slack: keys.slack.isPresent ? readSlack(keys.slack) : undefined,
  };
}

function callTarget({ name, skill, methods = [], argumentNames }: Call): Target {
  const [tool, operation] = partsOf(name);
  return { tool, skill, actions: operation ? [operation] : methods, argumentNames };
}

/** For an event, the action is its actor. */
function eventTargets(triggers: Trigger[], calls: Call[]): Target[] {
  const declared = triggers.flatMap((trigger) => {
    if (trigger.type === "webhook") return { tool: "webhook", actions: [`webhook:${trigger.source}`] };
    return trigger.type === "cron" ? { tool: "cron", actions: [`cron:${trigger.schedule}`] } : [];
  });
  return [
    ...declared,
    ...(calls.some(({ name }) => name === "cron_add") ? [{ tool: "cron", actions: ["cron:*"] }] : []),
    { tool: "chat", actions: ["steer:*"] },
    { tool: "chain", actions: ["chain:*"] },
    { tool: "continuation", actions: ["continuation:*"] },
  ];
}

function readRule(entry: Entry, targets: Target[]): GateRule | undefined {
  const keys = entry.fields(["tool", "action", "condition", "behavior"]);
  const behavior = keys.behavior.read(oneOf(["approve", "auto_kill"])) ?? "approve";
  const named = keys.tool.need(text(200, 'Name a skill, a tool or an event type, or "*" for any.'));
  const match = named === undefined ? undefined : resolve(named, keys, targets);

  const names = match?.targets.map(({ argumentNames }) => argumentNames);
  const variables = names?.every((each) => each !== undefined)
    ? [...new Set(["args", ...names.flat().flatMap((name) => [name, `args.${name}`])])]
    : undefined;
  const condition = readExpression(keys.condition, variables, "bool");
  return match && { tool: match.tool, action: match.action, condition, behavior, line: entry.line };
}

/** Spells the rule as calls and events are spelled. A rule that could never match would be a false comfort. */
function resolve(
  named: string,
  keys: Record<"tool" | "action", Entry>,
  all: Target[],
): { tool: string; action: string; targets: Target[] } | undefined {
  const [owner, operation] = partsOf(named);
  const tool = all.find(({ skill }) => skill === owner.toLowerCase())?.tool ?? owner.toLowerCase();
  const owned = all.filter((target) => tool === "*" || target.tool === tool);
  if (owned.length === 0) {
    const hint = suggest(tool, [...new Set(all.map((target) => target.tool))]);
    return keys.tool.error(`The agent has no tool, skill or trigger named ${quote(tool)}.`, hint);
  }

  const given = keys.action.read(text(200, 'Name an operation, an HTTP method or an actor, or "*".')) ?? "*";
  if (operation && given !== "*" && given !== operation) {
    return keys.action.error(`${quote(named)} already names an operation.`, `Write \`tool: ${tool}\`.`);
  }
  const typed = operation ?? given;
  const isAnyActor = EVENT_TYPES.includes(tool) && typed === owned[0]?.actions[0]?.replace(/:.*/, ":*");
  if (typed === "*" || isAnyActor) return { tool, action: "*", targets: owned };

  const actions = [...new Set(owned.flatMap((target) => target.actions))];
  const action =
    actions.find((each) => each.toLowerCase() === typed.toLowerCase() && !each.endsWith("*")) ?? typed;
  const targets = owned.filter((target) => target.actions.some((each) => covers(each, action)));
  if (targets.length > 0) return { tool, action, targets };
  const hint = actions.length > 0 ? suggest(typed, actions) : "It has no operations; remove `action`.";
  return (operation ? keys.tool : keys.action).error(`${tool} has no action ${quote(typed)}.`, hint);
}

function covers(known: string, action: string): boolean {
  if (!/(^|:)\*$/.test(known)) return known === action;
  return action.startsWith(known.slice(0, -1)) && !action.endsWith("*");
}

function readAnomalyRule(entry: Entry): Gates["anomalyRules"][number] {
  const keys = entry.fields(["pattern", "threshold_count", "threshold_window_s"]);
  keys.pattern.need(oneOf(["same_action"]));
  return {
    count: keys.threshold_count.need(wholeNumber(1, 10_000)) ?? 0,
    windowMs: (keys.threshold_window_s.need(wholeNumber(1, 86_400)) ?? 0) * 1000,
    line: entry.line,
  };
}

function readSlack(entry: Entry): Gates["slack"] {
  const keys = entry.fields(["channel", "approvers"]);
  const hint = "In Slack, open the person's profile and choose Copy member ID.";
  if (!keys.approvers.isPresent) keys.approvers.missing(`List who may press the buttons. ${hint}`);
  return {
    channel: keys.channel.need(slackChannel()) ?? "",
    approvers: valuesOf(keys.approvers.list(matching(/^[UW][A-Z\d]+$/, "a Slack member id", hint), 100, 1)),
  };
}
