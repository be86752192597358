/** An audit entry's details, without the ids that a name stands for. */
export function detailsText(details: Record<string, unknown>): string {
  return Object.entries({
    ...details,
    workspace_id: undefined,
    ...(details.agent ? { zombie_id: undefined } : {}),
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(" · ");
}
