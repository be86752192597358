import { Matcher } from "./matcher.ts";
import { patternsOf } from "./spellings.ts";
import type { Redactor } from "./types.ts";

const MARK = "[REDACTED]";
const BETWEEN_QUOTES = /(?:\\.|[^"])+/gs;
/** What JSON allows outside its strings, where the mark would be a syntax error. */
const JSON_SYNTAX = /^(?:[\s\d,:{}[\].+-]|(?<=\d)[eE]|true|false|null)+$/;

/**
 * Replaces each secret, in any of the forms in spellings.ts, with `[REDACTED]`.
 * Valid JSON stays valid, and text gives the same result however it is split into pieces.
 */
export function createRedactor(secrets: readonly string[]): Redactor {
  // Three bytes are the least that leave something to match in every encoding.
  const matcher = new Matcher([...new Set(secrets)].filter(({ length }) => length >= 3).flatMap(patternsOf));
  return {
    text: (text) => redactorOfPieces(matcher)(text, true),
    pieces() {
      const redact = redactorOfPieces(matcher);
      return { push: (piece) => redact(piece, false), end: () => redact("", true) };
    },
  };
}

/** A copy of a JSON value without its secrets. */
export function redactJson<Value>(redactor: Redactor, value: Value): Value {
  return JSON.parse(redactor.text(JSON.stringify(value)));
}

/** A redactor that applies `first`, then `second`. */
export function chainRedactors(first: Redactor, second: Redactor): Redactor {
  return {
    text: (text) => second.text(first.text(text)),
    pieces() {
      const [inner, outer] = [first.pieces(), second.pieces()];
      return {
        push: (piece) => outer.push(inner.push(piece)),
        end: () => outer.push(inner.end()) + outer.end(),
      };
    },
  };
}

function redactorOfPieces(matcher: Matcher): (piece: string, isLast: boolean) => string {
  let held = "";
  /** How much of `held` a mark already stands for. It is kept because another secret may start in it. */
  let covered = 0;

  return (piece, isLast) => {
    const text = held + piece;
    const { matches, undecidedFrom } = matcher.scan(text, isLast);
    let output = "";
    for (const match of matches) {
      const start = Math.max(covered, boundaryBefore(text, match.start));
      const end = boundaryBefore(text, match.end);
      if (end <= start) continue;
      output += text.slice(covered, start) + mask(text.slice(start, end));
      covered = end;
    }
    const cut = isLast ? text.length : boundaryBefore(text, undecidedFrom);
    output += text.slice(covered, cut);
    held = text.slice(cut);
    covered = Math.max(0, covered - cut);
    return output;
  };
}

/** Moves `at` back to the start of the surrogate pair or backslash escape that it would split. */
function boundaryBefore(text: string, at: number): number {
  const open = /[\ud800-\udbff]$|\\(?:u[\da-fA-F]{0,3})?$/.exec(text.slice(Math.max(0, at - 5), at))?.[0];
  if (open === undefined) return at;
  const start = at - open.length;
  let run = start;
  while (open[0] === "\\" && text[run - 1] === "\\") run--;
  const isItselfEscaped = (start - run) % 2 === 1;
  return isItselfEscaped ? at : start;
}

/** Keeps what may be JSON's own quotes and punctuation, and turns what may be a bare number into nines. */
function mask(match: string): string {
  const masked = match.replace(BETWEEN_QUOTES, (part) =>
    JSON_SYNTAX.test(part) ? part.replace(/\d/g, "9") : MARK,
  );
  return masked === match ? MARK : masked;
}
