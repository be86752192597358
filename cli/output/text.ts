import { styleText } from "node:util";

type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/**
 * What the CLI prints. Strings are always made safe for a terminal, and colour travels beside them rather than
 * inside them, so that no text from a server, a model or a file can carry an escape sequence through.
 */
export type Text = string | { style: Style; text: Text } | readonly Text[];

const styled = (style: Style) => (text: Text) => ({ style, text });
export const bold = styled("bold");
export const dim = styled("dim");
export const red = styled("red");
export const green = styled("green");
export const yellow = styled("yellow");
export const cyan = styled("cyan");

/** Control characters but for tab and newline, and the marks that reorder text. */
export const UNSAFE_CHARACTERS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

// Build logs are full of colour codes. Other sequences lose only their ESC, so that they can hide no text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching ESC is the point
const COLOUR_CODES = /\x1b\[[\d;]{0,32}m/g;

export function render(text: Text, stream: NodeJS.WriteStream = process.stdout): string {
  if (typeof text === "string") return text.replace(COLOUR_CODES, "").replace(UNSAFE_CHARACTERS, "");
  if (!("style" in text)) return text.map((part) => render(part, stream)).join("");
  const inner = render(text.text, stream);
  return stream.isTTY && stream.hasColors() ? styleText(text.style, inner, { validateStream: false }) : inner;
}

/** Without colour, for a file. */
export function plainText(text: Text): string {
  if (typeof text === "string") return render(text);
  return "style" in text ? plainText(text.text) : text.map(plainText).join("");
}

/** Picks out the `quoted commands` of a message. */
export function withCommands(message: string): Text {
  return message.split(/(`[^`\n]+`)/).map((part, index) => (index % 2 ? cyan(part) : part));
}
