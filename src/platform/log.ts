type Fields = Record<string, string | number | undefined>;

/** One JSON line each. Fields hold ids, codes and counts: never a body, a query or a header. */
function write(level: "info" | "warn" | "error", event: string, fields: Fields): void {
  console[level](JSON.stringify({ level, event, ...fields }));
}

/** Only with LOG_LEVEL=info, since Cloudflare bills by the line. */
export function logInfo({ LOG_LEVEL }: { LOG_LEVEL?: string }, event: string, fields: Fields): void {
  if (LOG_LEVEL?.toLowerCase() === "info") write("info", event, fields);
}

/** Something was refused or failed, as the product meant it to. */
export function logWarning(event: string, fields: Fields): void {
  write("warn", event, fields);
}

/** Query errors quote their parameters, so only the root cause is kept. */
export function logError(event: string, error: unknown, fields: Fields = {}): void {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  write("error", event, {
    ...fields,
    cause: root instanceof Error ? (root.stack ?? root.message) : String(root),
  });
}
