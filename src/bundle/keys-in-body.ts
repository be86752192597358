import type { Entry } from "./entry.ts";
import { BLOCK, isRuntimeKey } from "./layout.ts";

/** Without one of these, an agent is not held to what its author meant. */
const GUARDS = [BLOCK, "gates", "limits", "budget", "require"];
/** Matches `key:`. The last group is set when prose follows it, and not a bracket, a comment or nothing. */
const KEY_LINE = /^(\s*)([\w-]+):\s*([^\s[{#])?/;

/**
 * A key below the closing `---` is prose, so a gate appended to the file would guard nothing. That is an
 * error, unless the files `wereInstalled` already: a stored version or an export must always open.
 */
export function reportKeysInBody(root: Entry, body: string, bodyLine: number, wereInstalled = false): void {
  const { findings, file } = root.source;
  let isCode = false;
  let reportedIndent = Infinity;
  for (const [index, line] of body.split("\n").entries()) {
    if (/^\s*(```|~~~)/.test(line)) isCode = !isCode;
    if (/^\S/.test(line)) reportedIndent = Infinity;
    const [, indent = "", key = "", prose] = KEY_LINE.exec(line) ?? [];
    // A key inside one that has been reported needs no report of its own.
    if (isCode || indent.length > reportedIndent) continue;
    const isGuard = GUARDS.includes(key) && !prose;
    const isTopLevelKey = !indent && (key === BLOCK || isRuntimeKey(key));
    if (!isGuard && !isTopLevelKey) continue;
    reportedIndent = indent.length;
    findings[isGuard && !wereInstalled ? "errors" : "warnings"].push({
      file,
      line: bodyLine + index,
      message: `${key} is below the frontmatter, so it is only description.`,
      hint: "Move it above the closing ---. If it is an example, put it between lines of ```.",
    });
  }
}
