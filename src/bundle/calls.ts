import type { AgentConfig } from "./config.ts";
import { quote, suggest } from "./diagnostics.ts";
import type { Entry } from "./entry.ts";
import type { Callable, Catalog } from "./surroundings.ts";
import { wholeNumber } from "./values.ts";

const MAX_LIMITS = 200;

export interface Call extends Callable {
  /** The skill that offers it. */
  skill?: string;
}

/** Every call that the agent can make. An MCP server with no list of tools is `<server>.*`. */
export function callsOf(
  { tools, skills, mcp }: Pick<AgentConfig, "tools" | "skills" | "mcp">,
  catalog: Catalog,
): Call[] {
  return [
    ...catalog.tools.filter(({ name }) => tools.includes(name)),
    ...catalog.skills
      .filter(({ name }) => skills.includes(name))
      .flatMap(({ name, operations }) => operations.map((operation) => ({ ...operation, skill: name }))),
    ...mcp.flatMap(({ name, tools = ["*"] }) => tools.map((tool) => ({ name: `${name}.${tool}` }))),
  ];
}

/** `slack.post_message` is slack's operation post_message; `calculator` has none. */
export function partsOf(name: string): [owner: string, operation: string | undefined] {
  const dot = name.indexOf(".");
  return dot < 0 ? [name, undefined] : [name.slice(0, dot), name.slice(dot + 1)];
}

export function readLimits(entry: Entry, calls: Call[]): Record<string, number> {
  const names = calls.map(({ name }) => name);
  const limits = [...entry.pairs()];
  if (limits.length > MAX_LIMITS)
    entry.error(`limits has ${limits.length} items.`, `Keep at most ${MAX_LIMITS}.`);

  return Object.fromEntries(
    limits.slice(0, MAX_LIMITS).flatMap(([key, limit]) => {
      const most = limit.read(wholeNumber(0, 10_000)) ?? 0;
      const name = names.find((each) => each.toLowerCase() === key && !each.endsWith("*"));
      if (name) return [[name, most]];
      const [owner] = partsOf(key);
      const kin = names.filter((each) => partsOf(each)[0] === owner);
      const hint = kin.includes(`${owner}.*`)
        ? `List the tools of the MCP server ${owner}, and name one of them.`
        : suggest(
            key,
            kin.length > 0 ? kin : names,
            kin.length > 0 ? undefined : "Add it to `tools` or `skills`.",
          );
      limit.error(`The agent has no call named ${quote(key)} to limit.`, hint);
      return [];
    }),
  );
}
