import { checkExpression } from "../conditions/index.ts";
import { expressionsIn, hasOpenSlot } from "../conditions/template.ts";
import { hostMatches } from "../firewall/hosts.ts";
import { mapScalars } from "../text/json.ts";
import { type Call, findCall } from "./calls.ts";
import type { GatheredRead, Gathering } from "./config.ts";
import { quote, suggest } from "./diagnostics.ts";
import type { Entry, Located } from "./entry.ts";
import { checkedExpression, UNCHECKED_EXPRESSION } from "./expressions.ts";
import { key, mapOf, type Values } from "./keys.ts";
import { recordOf, type Shape, single } from "./shapes.ts";
import { text } from "./values.ts";

const VARIABLES = ["payload", "event", "now"];
/** A name must be one that `gathered.<name>` can spell. */
const NAME = /^[A-Za-z_]\w{0,63}$/;
const SLOT_WITHOUT_DOLLAR = new RegExp(String.raw`(?<!\$)\{\{\s*(?:${VARIABLES.join("|")})\b`);
const URL_TOOLS = ["http_request", "web_fetch"];
/** The host of a URL, where no template is part of it. */
const LITERAL_HOST = /^https:\/\/([\w.:-]+)(?:[/?]|$)/i;

/** Which arguments there are depends on the tool. */
const ARGUMENTS: Shape<Entry[]> = {
  read: (map) => [...map.pairs().values()],
  schema: () => ({ type: "object" }),
};

const READ_KEYS = {
  tool: key("A call that only reads", single(text(200, "Name a read, such as github.failure.")), {
    required: true,
  }),
  with: key("Its arguments", ARGUMENTS),
};

export const GATHER_KEYS = {
  gather: key(
    "Reads to make before the first model call, by name. Each has a `tool`, and its arguments under `with`",
    recordOf(mapOf(READ_KEYS), 10, "reads"),
  ),
  only_if: key(
    "A CEL condition over `gathered`, `payload`, `event` and `now`. False calls no model",
    UNCHECKED_EXPRESSION,
  ),
};

/** The reads that a trigger makes before the model is called, and the condition for calling it. */
export function readGathering(keys: Values<typeof GATHER_KEYS>, calls: Call[]): Gathering {
  const reads = keys.gather.value.flatMap((read) => readOne(read, calls) ?? []);
  const names = keys.gather.value.map(({ entry }) => `gathered.${entry.key}`);
  const condition = checkedExpression(
    keys.only_if,
    [...VARIABLES, ...(names.length > 0 ? ["gathered", ...names] : [])],
    "bool",
  );
  return {
    gather: reads.length > 0 ? reads : undefined,
    onlyIf: condition === undefined ? undefined : { condition, line: keys.only_if.entry.line },
  };
}

/** The firewall would refuse such a read at each run, and `only_if` would then always call the model. */
export function warnOfUnallowedReads({ gather = [] }: Gathering, entry: Entry, allowedHosts: string[]): void {
  for (const { name, tool, args } of gather) {
    const host = URL_TOOLS.includes(tool) && LITERAL_HOST.exec(String(args.url))?.[1];
    if (!host || allowedHosts.some((allowed) => hostMatches(allowed, host))) continue;
    const hint = suggest(host, allowedHosts, "Add it there.");
    entry.warn(`The read ${name} will be refused, since network.allow lacks ${host}.`, hint);
  }
}

function readOne(
  { value: keys, entry }: Located<Values<typeof READ_KEYS>>,
  calls: Call[],
): GatheredRead | undefined {
  if (!NAME.test(entry.key))
    entry.error(
      `${quote(entry.key)} cannot name a read.`,
      "Use letters, digits and underscores, as in error_rate.",
    );
  const typed = keys.tool.value;
  const tool = typed && findCall(typed, keys.tool.entry, calls, "gather");
  const given = keys.with.value;
  const args = Object.fromEntries(given.map((argument) => [argument.key, readArgument(argument)]));
  const call = calls.find(({ name }) => name === tool);
  if (!call) return undefined;

  // The arguments of an MCP server's tool, and whether it only reads, are known only when it runs.
  const { faults = [], isRead = true } = call.inspect?.(args) ?? {};
  if (!isRead) {
    keys.tool.entry.error(
      `${call.name} can change things, so it cannot be gathered.`,
      call.methods ? "Gather only a GET or a HEAD." : "Gather only reads, and leave this call to the model.",
    );
    return undefined;
  }
  const unknown = given.filter(({ key }) => call.argumentNames && !call.argumentNames.includes(key));
  for (const argument of unknown)
    argument.error(
      `${call.name} has no argument ${quote(argument.key)}.`,
      suggest(argument.key, call.argumentNames ?? []),
    );
  for (const { name, message } of faults) {
    const argument = given.find(({ key }) => key === name);
    if (!argument && unknown.length === 0)
      keys.with.entry.error(`${call.name} needs the argument ${name}.`, "Add it under `with`.");
    // What a template gives is checked when it has been filled in.
    if (argument && !JSON.stringify(args[name] ?? "").includes("${{"))
      argument.error(`${call.name} cannot take this ${name}.`, `${message}.`);
  }
  return { name: entry.key, tool: call.name, args };
}

function readArgument(entry: Entry): unknown {
  return mapScalars(entry.data(), (value) => {
    if (typeof value !== "string") return value;
    if (hasOpenSlot(value)) entry.error(`A \${{ in ${entry.path} is never closed.`, "End it with }}.");
    if (SLOT_WITHOUT_DOLLAR.test(value))
      entry.warn(`A {{ in ${entry.path} is sent as it stands.`, "To fill it in, put a $ before it.");
    for (const source of expressionsIn(value)) {
      const fault = checkExpression(source, VARIABLES);
      if (fault)
        entry.error(`${entry.path} is not valid CEL: ${fault}.`, `It can use ${VARIABLES.join(", ")}.`);
    }
    return value;
  });
}
