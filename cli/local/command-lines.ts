import { basename, relative } from "node:path";
import { shellWord } from "../output/format.ts";
import type { Line } from "../output/print.ts";
import { cyan, dim } from "../output/text.ts";

/** A path as it is typed in the current folder. */
function shellPath(path: string): string {
  const near = relative(".", path);
  return shellWord(near.startsWith("..") ? path : `./${near}`);
}

/** What runs this CLI, with the same files, from another terminal in this folder. */
function program(): string {
  const { ZOMBIE_STATE_DIR, npm_command } = process.env;
  const script = process.argv[1] ?? "";
  // npm and npx put it on the PATH of their own children only.
  const onPath = basename(script) === "zombiectl" && !npm_command;
  const files = ZOMBIE_STATE_DIR ? `ZOMBIE_STATE_DIR=${shellWord(ZOMBIE_STATE_DIR)} ` : "";
  return files + (onPath ? "zombiectl" : shellPath(script));
}

/** Commands to copy, each under what it is for. */
export function commandLines(argumentsByPurpose: Record<string, string>): Line[] {
  return Object.entries(argumentsByPurpose).flatMap(([purpose, args]) => [
    dim(`  # ${purpose}`),
    ["  ", cyan(`${program()} ${args}`)],
  ]);
}
