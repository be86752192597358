type Block = string | false | undefined;

export const code = (text: string): string => `\`${text}\``;

/** Text that is not written as markdown, such as `<name>` in a hint, outside its code spans. */
export function plain(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (match) => (match.length > 1 ? match : `\\${match}`));
}

export function table(headings: string[], rows: string[][]): Block {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return (
    rows.length > 0 && [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n")
  );
}

export function page(title: string, source: string, blocks: Block[]): string {
  const notice = `<!-- \`npm run docs\` writes this page from ${source}. -->`;
  return `${[notice, `# ${title}`, ...blocks].filter(Boolean).join("\n\n")}\n`;
}
