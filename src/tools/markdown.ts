import { NodeHtmlMarkdown } from "node-html-markdown";

export function toMarkdown(html: string, _pageUrl: string): string {
  return NodeHtmlMarkdown.translate(html);
}
