import parse from "parse-duration";

/** Milliseconds, from `30s`, `2h`, `7d` or `1h30m`. The shape is checked first, since the library takes almost anything. */
export function parseDuration(text: string): number | undefined {
  return /^(\d+(\.\d+)?(ms|[smhdw]))+$/i.test(text) ? (parse(text.toLowerCase()) ?? undefined) : undefined;
}
