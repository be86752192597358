import { readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { isRunbookFolder, isRunbookPath } from "../../src/bundle/runbooks.ts";
import { hasCode, type LineIssue } from "../frame/errors.ts";
import { readText } from "../input/read-text.ts";

function runbookPaths(folder: string): string[] {
  const isFolder = (path: string) => statSync(join(folder, path), { throwIfNoEntry: false })?.isDirectory();
  const inside = (name: string) =>
    readdirSync(join(folder, name), { recursive: true, encoding: "utf8" }).map((file) => join(name, file));
  return readdirSync(folder)
    .flatMap((name) => (isRunbookFolder(name) && isFolder(name) ? inside(name) : name))
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => isRunbookPath(path) && !isFolder(path))
    .sort();
}

const NOT_TEXT = {
  message: "This file is not installed: it is not UTF-8 text.",
  hint: "If the agent should read it, save it as UTF-8.",
};
const TOO_LARGE = {
  message: "This file is not installed: it is far too large.",
  hint: "If the agent should read it, shorten it.",
};

/** A file's text, or why it is left out. */
async function readRunbook(path: string): Promise<string | Pick<LineIssue, "message" | "hint">> {
  try {
    const text = await readText(path);
    return text.includes("\0") ? NOT_TEXT : text;
  } catch (error) {
    if (hasCode(error, "TOO_LARGE")) return TOO_LARGE;
    if (hasCode(error, "USAGE")) return NOT_TEXT;
    throw error;
  }
}

/** A folder's runbooks, by path. A file that is no text, such as a diagram, is left out with a warning. */
export async function readRunbooks(
  folder: string,
): Promise<{ runbooks: Record<string, string>; warnings: LineIssue[] }> {
  const runbooks: Record<string, string> = {};
  const warnings: LineIssue[] = [];
  for (const file of runbookPaths(folder)) {
    const read = await readRunbook(join(folder, file));
    if (typeof read === "string") runbooks[file] = read;
    else warnings.push({ file, line: 1, ...read });
  }
  return { runbooks, warnings };
}
