import { htmlToMarkdown, type Plugin } from "@mdream/js/core";
import { Problem } from "../errors/problem.ts";

/** Each level indents every line within it, so a small page could otherwise give a huge text. */
const DEEPEST_INDENT = 16;
const INDENTING = ["blockquote", "li"];

/** Links stay relative: made absolute, a long page URL would be repeated in each. */
export function toMarkdown(html: string): string {
  let indent = 0;
  const plugin: Plugin = {
    onNodeEnter({ name, attributes }) {
      if (attributes.src?.startsWith("data:")) attributes.src = "data:";
      if (INDENTING.includes(name) && ++indent > DEEPEST_INDENT) {
        throw new Problem("UZ-TOOL-007", `The page nests lists or quotes more than ${DEEPEST_INDENT} deep.`, {
          hint: "Read its HTML with http_request.",
        });
      }
    },
    onNodeExit({ name }) {
      if (INDENTING.includes(name)) indent--;
    },
  };
  return htmlToMarkdown(html, { plugins: [plugin] }).trim();
}
