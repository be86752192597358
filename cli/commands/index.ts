import type { Command, Group } from "../frame/command.ts";

type Loader = () => Promise<{ default: Command | Group }>;

/** Every command, under its heading in help. */
export const COMMANDS: Record<string, Record<string, Loader>> = {
  Agents: {
    list: () => import("./list.ts"),
  },
  "This machine": {
    dev: () => import("./dev.ts"),
    demo: () => import("./demo.ts"),
  },
};

/** Loads one top-level command, or all of them. */
export function loadCommands(
  only?: string,
): Promise<{ heading: string; name: string; spec: Command | Group }[]> {
  return Promise.all(
    Object.entries(COMMANDS).flatMap(([heading, section]) =>
      Object.entries(section)
        .filter(([name]) => only === undefined || name === only)
        .map(async ([name, load]) => ({ heading, name, spec: (await load()).default })),
    ),
  );
}
