import { ABILITY_KEYS } from "./abilities.ts";
import { ASSURANCE_KEYS } from "./assurances.ts";
import { LIMIT_KEYS } from "./calls.ts";
import { CHAIN_KEYS } from "./chain.ts";
import type { Entry } from "./entry.ts";
import { GATE_KEYS } from "./gates.ts";
import { INCIDENT_KEYS } from "./incidents.ts";
import { key, readKeys, spellingsOf, type Values } from "./keys.ts";
import { SETTING_KEYS } from "./settings.ts";
import { single, singleOrBlank } from "./shapes.ts";
import { TRIGGER_KEYS } from "./triggers.ts";
import { agentName, text } from "./values.ts";

export const BLOCK = "x-usezombie";

export const NAME_KEYS = {
  name: key("The agent's name: 1 to 64 of `a-z`, `0-9` and `-`", single(agentName()), { required: true }),
};

/** The keys that say what an agent does, in the order of the reference. */
export const RUNTIME_KEYS = {
  ...TRIGGER_KEYS,
  ...INCIDENT_KEYS,
  ...ABILITY_KEYS,
  ...SETTING_KEYS,
  ...LIMIT_KEYS,
  ...ASSURANCE_KEYS,
  ...GATE_KEYS,
  ...CHAIN_KEYS,
  skill: key("Has no effect, and warns", singleOrBlank(text(256))),
};

const RUNTIME_SPELLINGS = spellingsOf(RUNTIME_KEYS);

/** Keys that only describe a bundle, to people and to other programs that read such files. */
export const DESCRIPTIVE_KEYS = [
  ...(["description", "version", "author", "tags", "when_to_use"] as const),
  ...(["license", "compatibility", "metadata"] as const),
];

type Entries = Record<string, Entry>;

export function isRuntimeKey(key: string): boolean {
  return RUNTIME_SPELLINGS.includes(key);
}

/** Reads TRIGGER.md's keys in either layout: all at the top, or the runtime keys inside one block. */
export function readLayout(root: Entry): Values<typeof NAME_KEYS & typeof RUNTIME_KEYS> {
  const top = root.fields(["name", BLOCK, ...RUNTIME_SPELLINGS, ...DESCRIPTIVE_KEYS]);
  const runtime = top[BLOCK]?.isPresent ? readBlock(top[BLOCK], top) : top;
  const keys = { ...readKeys(NAME_KEYS, top), ...readKeys(RUNTIME_KEYS, runtime) };

  if (keys.skill.value) {
    keys.skill.entry.warn(
      "skill has no effect.",
      "The instructions come from SKILL.md; operations from `skills`.",
    );
  }
  return keys;
}

function readBlock(block: Entry, top: Entries): Entries {
  const runtime = block.fields(RUNTIME_SPELLINGS, {
    path: "",
    explain(key, entry) {
      const belongsAbove = key === "name" || DESCRIPTIVE_KEYS.some((known) => known === key);
      if (belongsAbove) entry.error(`${key} does not belong inside ${BLOCK}.`, "Move it to the top level.");
      return belongsAbove;
    },
  });
  for (const [key, entry] of Object.entries(top)) {
    if (!entry.isPresent || !isRuntimeKey(key)) continue;
    entry.error(
      `${key} is at the top level, but the file has an ${BLOCK} block.`,
      `Move it inside ${BLOCK}.`,
    );
    // Read it all the same, so that its own errors come now, and no false "is missing".
    if (!runtime[key]?.isPresent) runtime[key] = entry;
  }
  return runtime;
}
