import type { Call } from "./calls.ts";
import type { Trigger } from "./config.ts";
import { CRON_KEYS, readCron } from "./cron.ts";
import type { Entry } from "./entry.ts";
import { GATHER_KEYS, readGathering } from "./gather.ts";
import { key, keysSchema, readKeys, spellingsOf, type Values } from "./keys.ts";
import type { ParseContext } from "./parse-context.ts";
import { listOf, type Shape, single } from "./shapes.ts";
import { oneOf } from "./values.ts";
import { readWebhook, WEBHOOK_KEYS } from "./webhook.ts";

/** The keys that a trigger of each type has beside `type`. */
export const KEYS_OF_TYPE = {
  webhook: { ...WEBHOOK_KEYS, ...GATHER_KEYS },
  cron: { ...CRON_KEYS, ...GATHER_KEYS },
  api: {},
  chat: {},
};

type Type = keyof typeof KEYS_OF_TYPE;
type Declared = { [Each in Type]: { type: Each; keys: Values<(typeof KEYS_OF_TYPE)[Each]> } }[Type];

const TYPES = Object.keys(KEYS_OF_TYPE) as Type[];
const ALL_KEYS = [...new Set(Object.values(KEYS_OF_TYPE).flatMap(spellingsOf))];

function typeKey(types: Type[]) {
  return { type: key("What wakes the agent", single(oneOf(types)), { required: true }) };
}

const ANY_TYPE = typeKey(TYPES);

const TRIGGER: Shape<Declared | undefined> = {
  read(entry) {
    const entries = entry.fields(["type", ...ALL_KEYS]);
    const type = readKeys(ANY_TYPE, entries).type.value;
    if (!type) return undefined;
    const allowed = spellingsOf(KEYS_OF_TYPE[type]);
    for (const name of ALL_KEYS.filter((each) => entries[each]?.isPresent && !allowed.includes(each))) {
      entries[name]?.error(
        `A trigger of type ${type} has no ${name}.`,
        "Remove it, or give it a trigger of its own.",
      );
    }
    return { type, keys: readKeys(KEYS_OF_TYPE[type], entries) } as Declared;
  },
  schema: (catalog) => ({
    anyOf: TYPES.map((type) => keysSchema({ ...typeKey([type]), ...KEYS_OF_TYPE[type] }, catalog)),
  }),
};

export const TRIGGER_KEYS = {
  triggers: key("What wakes the agent. This or `trigger` is required", listOf(TRIGGER, 8, 1), {
    alias: "trigger",
    required: "Add one, such as `triggers: [{ type: webhook, source: github }]`.",
  }),
};

export function readTriggers(
  { triggers }: Values<typeof TRIGGER_KEYS>,
  calls: Call[],
  context: ParseContext,
): { trigger: Trigger; entry: Entry }[] {
  const firstLines = new Map<string, number>();
  return triggers.value.flatMap(({ value, entry }) => {
    if (!value) return [];
    const trigger = readTrigger(value, entry, calls, context);
    // A delivery goes to the first trigger that wants it, so one that wants the same would never fire.
    const wants = JSON.stringify({
      ...trigger,
      coalesce: undefined,
      lines: undefined,
      expectEveryMs: undefined,
      gather: undefined,
      onlyIf: undefined,
    });
    const first = firstLines.get(wants);
    if (first)
      entry.error(`This repeats the trigger on line ${first}.`, "Remove it, or make the two differ.");
    else firstLines.set(wants, entry.line);
    return [{ trigger, entry }];
  });
}

function readTrigger({ type, keys }: Declared, entry: Entry, calls: Call[], context: ParseContext): Trigger {
  if (type === "webhook") return { ...readWebhook(entry, keys, context), ...readGathering(keys, calls) };
  return type === "cron" ? { ...readCron(keys, context), ...readGathering(keys, calls) } : { type: "api" };
}
