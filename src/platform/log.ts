/** Writes one structured line. Query errors quote their parameters, so only the root cause is kept. */
export function logError(event: string, error: unknown, fields: Record<string, string> = {}): void {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  const cause = root instanceof Error ? (root.stack ?? root.message) : String(root);
  console.error(JSON.stringify({ level: "error", event, ...fields, cause }));
}
