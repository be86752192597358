/** A node of the Atlassian Document Format, which Jira takes and gives in place of text. */
export interface DocumentNode {
  type: string;
  text?: string;
  attrs?: { text?: string; url?: string };
  content?: DocumentNode[];
}

const CODE_BLOCK = /^```[\w+#-]*\n([\s\S]*?)(?:\n```[ \t]*$|(?![\s\S]))/m;
const LINK = /(https?:\/\/[^\s<>()]*[^\s<>().,;:!?'"])/;
const TEXT_BLOCKS = ["paragraph", "heading", "codeBlock"];

// Jira refuses a text node that is empty.
const textNodes = (text: string, marks?: object[]) => (text ? [{ type: "text", text, marks }] : []);

function paragraph(text: string): DocumentNode {
  const lines = text
    .split("\n")
    .map((line) =>
      line
        .split(LINK)
        .flatMap((piece, index) =>
          textNodes(piece, index % 2 ? [{ type: "link", attrs: { href: piece } }] : undefined),
        ),
    );
  return { type: "paragraph", content: lines.flatMap((line) => [{ type: "hardBreak" }, ...line]).slice(1) };
}

/** Keeps the text's paragraphs, line breaks, fenced code and URLs. */
export function toDocument(text: string): DocumentNode & { version: 1 } {
  const content = text
    .replaceAll("\r\n", "\n")
    .split(CODE_BLOCK)
    .flatMap((piece, index) =>
      index % 2
        ? [{ type: "codeBlock", content: textNodes(piece) }]
        : piece
            .split(/\n{2,}/)
            .map((each) => each.trim())
            .filter(Boolean)
            .map(paragraph),
    );
  return { type: "doc", version: 1, content };
}

function flatten({ type, text, attrs, content }: DocumentNode): string {
  if (type === "hardBreak") return "\n";
  const inner = text ?? content?.map(flatten).join("") ?? attrs?.text ?? attrs?.url ?? "";
  return TEXT_BLOCKS.includes(type) ? `${inner}\n` : inner;
}

export const textOf = (document: DocumentNode | null | undefined): string =>
  document ? flatten(document).trim() : "";
