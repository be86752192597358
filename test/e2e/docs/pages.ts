import { readdirSync } from "node:fs";
import { marked } from "marked";
import { packagePath, readPackageFile } from "../../../cli/local/package-files.ts";

const markdownIn = (folder, options) =>
  readdirSync(packagePath(folder), options)
    .filter((file) => file.endsWith(".md"))
    .map((file) => `${folder}${file}`);

/** Every token of a page, nested ones included, in order. */
export function tokensOf(path) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readPackageFile(path)), (token) => void tokens.push(token));
  return tokens;
}

export const PAGES = [...markdownIn(""), ...markdownIn("docs/", { recursive: true })].map((path) => ({
  path,
  tokens: tokensOf(path),
}));

export function allOfType(type) {
  return PAGES.flatMap(({ path, tokens }) =>
    tokens.filter((token) => token.type === type).map((token) => ({ ...token, path })),
  );
}
