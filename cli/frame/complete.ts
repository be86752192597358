import { setTimeout as sleep } from "node:timers/promises";
import { templateNames } from "../bundles/templates.ts";
import { fetchAllAgents } from "../client/agents.ts";
import {
  type Argument,
  type Command,
  type Completes,
  type Flag,
  flagName,
  type Group,
  type ListedCommand,
} from "./command.ts";
import { GLOBAL_FLAGS } from "./global-flags.ts";
import { Session } from "./session.ts";

const LOOKUP_PATIENCE_MS = 2000;

interface Candidate {
  word: string;
  summary?: string;
}

const LOOKUPS: Record<Completes, (session: Session) => Promise<{ name: string }[]>> = {
  agents: async (session) => fetchAllAgents(session.api, await session.workspace()),
  workspaces: async ({ api }) => (await api.call("GET /v1/tenants/me/workspaces", {})).items,
  credentials: async (session) => {
    const params = await session.workspace();
    return (await session.api.call("GET /v1/workspaces/{workspace_id}/credentials", { params })).credentials;
  },
  templates: async () => templateNames().map((name) => ({ name })),
  paths: async () => [],
};

/** The words that could finish a command line, which starts with the program's name. */
export async function complete(line: string, listed: ListedCommand[]): Promise<Candidate[]> {
  const [, ...words] = line.trimStart().split(/\s+/);
  const prefix = words.pop() ?? "";
  const commands = Object.fromEntries(listed.map(({ name, spec }) => [name, spec]));

  let node: Command | Group = { summary: "", commands };
  let position = 0;
  let openFlag: [key: string, flag: Flag] | undefined;
  const given: Record<string, string> = {};
  for (const word of words) {
    if (openFlag) {
      given[openFlag[0]] = word;
      openFlag = undefined;
    } else if (word.startsWith("-")) {
      const [name, value] = word.split(/=(.*)/);
      const found = flagsOf(node).find(
        ([key, flag]) => flag.value && [flagName(key), flag.alias].includes(name),
      );
      if (found && value !== undefined) given[found[0]] = value;
      else openFlag = found;
    } else if ("commands" in node) {
      node = new Map(Object.entries(node.commands)).get(word) ?? node;
    } else {
      position++;
    }
  }

  // A half-typed --api is not followed: pressing Tab should send a token nowhere new.
  const session = given.api
    ? undefined
    : new Session({ workspace: given.workspace, input: false, open: false });
  const candidates = openFlag
    ? await valuesOf(openFlag[1], session)
    : await wordsAt(node, position, prefix, session);
  return candidates.filter(({ word }) => word.startsWith(prefix));
}

function flagsOf(node: Command | Group): [key: string, flag: Flag][] {
  return Object.entries({ ...("flags" in node && node.flags), ...GLOBAL_FLAGS });
}

async function wordsAt(
  node: Command | Group,
  position: number,
  prefix: string,
  session?: Session,
): Promise<Candidate[]> {
  if (prefix.startsWith("-")) {
    const flags = flagsOf(node).map(([key, flag]) => ({ word: flagName(key), summary: flag.description }));
    return [...flags, { word: "--help", summary: "show help" }];
  }
  if ("commands" in node)
    return Object.entries(node.commands).map(([word, { summary }]) => ({ word, summary }));
  const argument = Object.values(node.arguments ?? {})[position];
  return argument ? valuesOf(argument, session) : [];
}

async function valuesOf({ choices = [], completes }: Argument, session?: Session): Promise<Candidate[]> {
  if (!completes || !session) return choices.map((word) => ({ word }));
  const lookup = LOOKUPS[completes](session).catch(() => []);
  const found = await Promise.race([lookup, sleep(LOOKUP_PATIENCE_MS, [])]);
  return found.map(({ name }) => ({ word: name }));
}
