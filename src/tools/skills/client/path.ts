import { Problem } from "../../../errors/problem.ts";

function encodeSegment(segment: string): string {
  // URL parsers resolve dot segments even when they are percent-encoded, so they can only be refused.
  if (/^\.{0,2}$/.test(segment)) {
    throw new Problem("UZ-TOOL-001", `"${segment}" cannot be a part of a name or path.`);
  }
  return encodeURIComponent(segment.toWellFormed());
}

/**
 * Builds a URL path in which each value stays one segment. A list is a segment per item.
 *
 * @example path`/contents/${file.split("/")}`
 */
export function path(literals: TemplateStringsArray, ...values: (string | number | string[])[]): string {
  const encoded = values.map((value) => [value].flat().map(String).map(encodeSegment).join("/"));
  return String.raw({ raw: literals }, ...encoded);
}
