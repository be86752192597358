/** Slack asks for at most 4,000 characters a message. */
const PART_LENGTH = 3_500;

const FENCE = "```";
const CODE_BLOCK = /^```\n[\s\S]*?\n```$/gm;
/** What a cut must not go through: a link, a mention, an entity or a code span. */
const UNBREAKABLE = /<[^<>]*>|&\w+;|`[^`\n]+`|[\ud800-\udbff][\udc00-\udfff]/g;

/** Where to end the next part: the best kind of break that leaves it at least a third full. */
function cutPoint(text: string): number {
  const near = text.slice(0, 2 * PART_LENGTH);
  const spansOf = (pattern: RegExp) =>
    Array.from(near.matchAll(pattern), ({ 0: span, index }) => ({ from: index, to: index + span.length }));
  const fitting = (span: { from: number; to: number }) => span.to - span.from <= PART_LENGTH;

  const spans = [...spansOf(CODE_BLOCK), ...spansOf(UNBREAKABLE)].filter(fitting);
  const spanAround = (index: number) => spans.find(({ from, to }) => from < index && index < to);

  for (const separator of ["\n\n", "\n", ". ", " "]) {
    let index = text.lastIndexOf(separator, PART_LENGTH - 1);
    for (; index > PART_LENGTH / 3; index = text.lastIndexOf(separator, index - 1)) {
      const end = separator === ". " ? index + 1 : index;
      if (!spanAround(end)) return end;
    }
  }
  return spanAround(PART_LENGTH)?.from ?? PART_LENGTH;
}

/** Splits mrkdwn into messages. A code block stays whole, or is closed and reopened if no message fits it. */
export function splitMrkdwn(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > PART_LENGTH) {
    const cut = cutPoint(rest);
    let part = rest.slice(0, cut);
    rest = rest.slice(cut).replace(/^(\n+| )/, "");
    const endsInCode = (part.match(/^```$/gm)?.length ?? 0) % 2 === 1;
    if (endsInCode) {
      // A cut next to a fence moves that fence, so that neither part gets an empty block.
      part = part.endsWith(`\n${FENCE}`) ? part.slice(0, -FENCE.length) : `${part}\n${FENCE}`;
      rest = rest.startsWith(FENCE) ? rest.slice(FENCE.length).trimStart() : `${FENCE}\n${rest}`;
    }
    parts.push(part.trimEnd());
  }
  return [...parts, rest].filter((part) => part.trim());
}
