import type { Entry } from "./entry.ts";
import { BLOCK, isRuntimeKey } from "./layout.ts";

/** Without one of these, an agent is not held to what its author meant. */
const GUARDS = [BLOCK, "gates", "limits", "budget", "require"];
/** A key, and then any sentence. What is meant as YAML has a bracket there, or goes on in the next line. */
const KEY_LINE = /^([\w-]+):\s*([^\s[{#])?/;

/**
 * A key below the closing `---` is prose, so a gate appended to the file would guard nothing. That is an
 * error, unless the files `wereInstalled` already: a stored version or an export must always open.
 */
export function reportKeysInBody(root: Entry, body: string, bodyLine: number, wereInstalled = false): void {
  const { findings, file } = root.source;
  let isCode = false;
  for (const [index, line] of body.split("\n").entries()) {
    if (/^(```|~~~)/.test(line)) isCode = !isCode;
    const [, key, sentence] = KEY_LINE.exec(line) ?? [];
    if (isCode || !key || !(key === BLOCK || isRuntimeKey(key))) continue;
    const isError = GUARDS.includes(key) && !sentence && !wereInstalled;
    findings[isError ? "errors" : "warnings"].push({
      file,
      line: bodyLine + index,
      message: `${key} is below the frontmatter, so it is only description.`,
      hint: "Move it above the closing ---. If it is an example, put it in a code block.",
    });
  }
}
