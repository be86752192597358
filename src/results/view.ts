import { clip } from "../text/clip.ts";
import { afterLineBreaks, countLineBreaks, type StoredText, wholeCharacter } from "./stored-text.ts";

const HEAD_LENGTH = 2000;
/** A log's verdict is usually at its end. */
const TAIL_LENGTH = 4000;
const ERRORS_FROM_EACH_END = 8;
const ERROR_LINE_LENGTH = 300;
const ERROR_WORD =
  /(?:error|exception|\bfatal|\bpanic(?:ked)?|\bfail(?:ed|ure)?|\btraceback|\bdenied|\brefused|\btimed out|out of memory|oomkilled|segmentation fault)\b|\berr!/gi;

/** What the model gets in place of a large result: its start, its end, and the errors between them. */
export function viewOf(stored: StoredText, note: string): string {
  const start = stored.slice(0, HEAD_LENGTH);
  const end = stored.slice(stored.length - TAIL_LENGTH, stored.length);
  const head = start.slice(
    0,
    start.lastIndexOf("\n") > HEAD_LENGTH / 2 ? start.lastIndexOf("\n") : undefined,
  );
  const tail = end.slice(end.indexOf("\n") < TAIL_LENGTH / 2 ? end.indexOf("\n") + 1 : 0);
  const tailOffset = stored.length - tail.length;
  return [
    `[Result "${stored.id}" is too large to show: ${stored.length} characters in ${stored.lines} lines.${note}`,
    `Call result_search or result_read with id "${stored.id}" for the rest.]`,
    "--- start ---",
    head,
    ...errorSection(stored, head.length, tailOffset),
    `--- end, from line ${stored.lineAt(tailOffset)} (offset ${tailOffset}) ---`,
    tail,
  ].join("\n");
}

/** The first errors tend to be the cause and the last the verdict, so those between are left out. */
function errorSection(stored: StoredText, from: number, to: number): string[] {
  const shown: { shape: string; label: string }[] = [];
  let total = 0;
  for (const { line, offset, text } of errorLines(stored, from, to)) {
    total++;
    // A retry loop writes one error many times over, with only its numbers changed.
    const shape = text.replace(/\d+/g, "");
    if (shown.some((error) => error.shape === shape)) continue;
    if (shown.length === 2 * ERRORS_FROM_EACH_END) shown.splice(ERRORS_FROM_EACH_END, 1);
    shown.push({ shape, label: `line ${line} (offset ${offset}): ${text}` });
  }
  if (total === 0) return [];
  return [
    `--- lines that look like errors: ${shown.length} of ${total} ---`,
    ...shown.map(({ label }) => label),
  ];
}

function* errorLines(stored: StoredText, from: number, to: number) {
  for (const chunk of stored.chunksFrom(from)) {
    let { line } = chunk;
    let shownTo = 0;
    for (const { index } of chunk.text.matchAll(ERROR_WORD)) {
      if (index < shownTo || chunk.start + index < from) continue;
      if (chunk.start + index >= to) return;
      const before = chunk.text.slice(shownTo, index);
      const lineStart = shownTo + before.lastIndexOf("\n") + 1;
      const start = wholeCharacter(chunk.text, Math.max(lineStart, index - ERROR_LINE_LENGTH / 2));
      const excerpt = chunk.text.slice(start, start + ERROR_LINE_LENGTH + 1);
      const text = excerpt.slice(0, afterLineBreaks(excerpt, 1));
      line += countLineBreaks(before);
      yield { line, offset: chunk.start + start, text: clip(text, ERROR_LINE_LENGTH).trimEnd() };
      line += countLineBreaks(text);
      shownTo = start + text.length;
    }
  }
}
