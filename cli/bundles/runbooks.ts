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

/** A folder's runbooks, by path. A file that is no text, such as a diagram, is left out with a warning. */
export async function readRunbooks(
  folder: string,
): Promise<{ runbooks: Record<string, string>; warnings: LineIssue[] }> {
  const runbooks: Record<string, string> = {};
  const warnings: LineIssue[] = [];
  for (const file of runbookPaths(folder)) {
    let fault = { cause: "is not UTF-8 text", remedy: "save it as UTF-8" };
    const text = await readText(join(folder, file)).catch((error) => {
      if (hasCode(error, "TOO_LARGE")) fault = { cause: "is far too large", remedy: "shorten it" };
      else if (!hasCode(error, "USAGE")) throw error;
      return undefined;
    });
    if (text !== undefined && !text.includes("\0")) runbooks[file] = text;
    else {
      const message = `This file is not installed: it ${fault.cause}.`;
      warnings.push({ file, line: 1, message, hint: `If the agent should read it, ${fault.remedy}.` });
    }
  }
  return { runbooks, warnings };
}
