import { stripVTControlCharacters } from "node:util";

/** Something that a run was given: its payload, or the result of a step. */
export interface Source {
  /** The step of the trail; absent for the payload. */
  step?: number;
  eventId: string;
  text: string;
  /** The model's own words that this source may only be repeating, such as a search's query. */
  echoes: string;
  /** A URL that the step fetched, which therefore exists. */
  fetched?: string;
}

export interface Quote {
  kind: "passage" | "link";
  text: string;
}

const FENCED = /(`{3,}|~{3,})(?:[\w+-]*[ \t]*\r?\n)?([\s\S]*?)(?:\1|$)/g;
const HTML_CODE = /<(pre|code|blockquote|q)\b[^>]*>([\s\S]*?)(?:<\/\1>|$)/gi;
const INLINE_CODE = /(`{1,2})([^`\n]+)\1/g;
const BLOCK_LINE =
  /^[ \t]*(?:>|&gt;)+[ \t]?(.*)$|(?<=\n[ \t]*\n(?:(?: {4}|\t).*\n){0,200})(?: {4}|\t)(?![ \t]*(?:[-*+]|\d+\.) )(.*)$/gm;
const IN_QUOTES =
  /"([^"\n]+)"|[“„]([^“”\n]+)[”“]|«([^»\n]+)»|(?<![\p{L}\p{N}])['‘]([^'‘’\n]*\s[^'‘’\n]*)['’](?![\p{L}\p{N}])/gu;
const LINK = /\b(?:https?:\/\/|www\.)[^\s<>|"'`)\]]+/gi;
const ELLIPSIS = /\[?(?:\.{3}|…)\]?/;

/** What a reader would take as quoted: code, block quotes, text in quotation marks, and links. */
export function quotesIn(message: string): Quote[] {
  const passages: string[] = [];
  let prose = message;
  const take = (pattern: RegExp, pick: (match: (string | undefined)[]) => string | undefined): void => {
    prose = prose.replace(pattern, (...match) => {
      passages.push(...(pick(match) ?? "").split("\n"));
      return " ";
    });
  };
  take(FENCED, (match) => match[2]);
  take(HTML_CODE, (match) => match[2]);
  take(BLOCK_LINE, (match) => (match[1] ?? match[2])?.replace(/^\s*(["`“])(.*)["`”]\s*$/, "$2"));
  take(INLINE_CODE, (match) => match[2]);
  take(IN_QUOTES, (match) => match.slice(1, 5).find(Boolean)?.replace(/[.,]$/, ""));
  const links = (prose.match(LINK) ?? []).map((link) => link.replace(/[.,;:!?*_]+$/, ""));
  return [
    ...[...new Set(passages.map((text) => text.trim()))]
      .filter((text) => /[\p{L}\p{N}]/u.test(text))
      .map((text): Quote => ({ kind: "passage", text })),
    ...[...new Set(links)].map((text): Quote => ({ kind: "link", text })),
  ];
}

function flatten(text: string): string {
  return stripVTControlCharacters(text).normalize().replace(/\s+/g, " ").trim();
}

/** Most sources are JSON, whose strings are quoted as they read and not as they are escaped. */
function readings(text: string): string {
  const unescaped = text.replace(/\\(?:u[\da-f]{4}|["\\/bfnrt])/gi, (escaped) =>
    /^\\[UBFNRT]/.test(escaped) ? escaped : JSON.parse(`"${escaped}"`),
  );
  return unescaped === text ? flatten(text) : `${flatten(text)}\n${flatten(unescaped)}`;
}

/** An ellipsis may stand for what is left out; the pieces must then come in order. */
function hasPassage(text: string, passage: string): boolean {
  let from = 0;
  return flatten(passage)
    .split(ELLIPSIS)
    .every((piece) => {
      const at = text.indexOf(piece.trim(), from);
      from = at + piece.trim().length;
      return at >= 0;
    });
}

/** A link must be there whole: `/runs/12` is not found in `/runs/123`. */
function hasLink(text: string, link: string): boolean {
  return text.includes(link) && new RegExp(`${RegExp.escape(link)}(?![\\w%-]|\\.\\w)`).test(text);
}

/** Finds each quote's source. This proves that the words were there, not that the message reads them rightly. */
export function traceQuotes(
  quotes: Quote[],
  sources: Source[],
): { quote: string; source: Source | undefined }[] {
  const searchable = sources.map((source) => ({
    source,
    text: readings(source.text),
    echoes: readings(source.echoes),
  }));
  return quotes.map(({ kind, text: quote }) => {
    const has = kind === "link" ? hasLink : hasPassage;
    const found = searchable.find(
      ({ source, text, echoes }) => source.fetched === quote || (has(text, quote) && !has(echoes, quote)),
    );
    return { quote, source: found?.source };
  });
}
