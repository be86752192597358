import { clip } from "./clip.ts";

/** JSON text as it is, or, when too long, its beginning wrapped so that it is still JSON. */
export function jsonExcerpt(json: string, length: number): string {
  return json.length <= length ? json : JSON.stringify({ truncated: true, excerpt: clip(json, length) });
}

/** A JSON value with its long strings shortened, or failing that, an excerpt of it. */
export function valueExcerpt(value: unknown, length: number): unknown {
  const shortened = JSON.stringify(value ?? null, (_, member) =>
    typeof member === "string" ? clip(member, length / 2) : member,
  );
  return JSON.parse(jsonExcerpt(shortened, length));
}
