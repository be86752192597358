import type { RichTextBlock, RichTextBlockElement, RichTextElement } from "@slack/web-api";
import { unescapeEntities } from "./message-text.ts";

/**
 * Mrkdwn has no escape for `*`, `_` and `~`, so Slack could show a command with two wildcards half in bold,
 * without its asterisks. Until a message is sent, real styles are therefore written with Unicode
 * noncharacters. A message that Slack could misread also goes as rich text, which it does not parse.
 */
export const BOLD = "\ufdd0";
export const ITALIC = "\ufdd1";
export const STRIKE = "\ufdd2";
export const STYLE_MARK = /[\ufdd0-\ufdd2]/g;

const STYLES = [
  { mark: BOLD, name: "bold", sign: "*" },
  { mark: ITALIC, name: "italic", sign: "_" },
  { mark: STRIKE, name: "strike", sign: "~" },
];

const CODE_BLOCK_OR_QUOTE = /\n?(^```\n[\s\S]*?\n```$|^> .*(?:\n> .*)*)\n?/m;
const INLINE = /(`[^`\n]+`|<[^<>]+>|[\ufdd0-\ufdd2])/;
const NOT_PARSED = /^```\n[\s\S]*?\n```$|`[^`\n]+`|<[^<>]+>|(?<=[A-Za-z\d])[*_~](?=[A-Za-z\d])/gm;

/** The `text` of a message, and its `blocks` if it needs any. */
export function messageOf(marked: string): { text: string; blocks?: RichTextBlock[] } {
  const text = STYLES.reduce((result, { mark, sign }) => result.replaceAll(mark, sign), marked);
  const parsed = marked.replace(NOT_PARSED, " ");
  const couldBeMisread = STYLES.some(
    ({ mark, sign }) => parsed.includes(sign) && (parsed.includes(mark) || parsed.split(sign).length > 2),
  );
  if (!couldBeMisread) return { text };
  const sections = marked.split(CODE_BLOCK_OR_QUOTE).map((piece, index) => sectionOf(piece, index % 2 === 1));
  return {
    text,
    blocks: [{ type: "rich_text", elements: sections.filter(({ elements }) => elements.length > 0) }],
  };
}

function sectionOf(piece: string, isCodeOrQuote: boolean): RichTextBlockElement {
  if (!isCodeOrQuote) return { type: "rich_text_section", elements: elementsOf(piece) };
  if (piece.startsWith(">"))
    return { type: "rich_text_quote", elements: elementsOf(piece.replace(/^> /gm, "")) };
  return {
    type: "rich_text_preformatted",
    elements: [{ type: "text", text: unescaped(piece.slice(4, -4)) || " " }],
  };
}

function elementsOf(marked: string): RichTextElement[] {
  let style: Record<string, boolean> = {};
  return marked.split(INLINE).flatMap((piece, index): RichTextElement[] => {
    const toggled = STYLES.find(({ mark }) => mark === piece)?.name;
    if (toggled) style = { ...style, [toggled]: !style[toggled] };
    // Slack refuses an element that has no text.
    if (toggled || piece === "") return [];
    if (index % 2 === 0) return [{ type: "text", text: unescaped(piece), style }];
    const inner = piece.slice(1, -1);
    if (piece[0] === "`") return [{ type: "text", text: unescaped(inner), style: { ...style, code: true } }];
    if (inner[0] === "@") return [{ type: "user", user_id: inner.slice(1) }];
    if (inner[0] === "#") return [{ type: "channel", channel_id: inner.slice(1) }];
    const [url = "", text] = unescaped(inner).split(/\|(.*)/s);
    return [{ type: "link", url, text, style }];
  });
}

function unescaped(text: string): string {
  return unescapeEntities(text.replace(STYLE_MARK, ""));
}
