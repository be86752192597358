import { Buffer } from "node:buffer";
import { Problem } from "../errors/problem.ts";

/** The id of the last row seen, and the start of the time window, if the listing has one. */
interface Position {
  id: string;
  since?: number;
}

export function encodeCursor({ id, since }: Position): string {
  return Buffer.from(`${id}/${since ?? ""}`).toString("base64url");
}

export function decodeCursor(cursor: string | undefined): Partial<Position> {
  if (!cursor) return {};
  const [, id, since] = /^([\da-f-]+)\/(\d*)$/.exec(Buffer.from(cursor, "base64url").toString()) ?? [];
  if (!id)
    throw new Problem("UZ-REQ-001", "cursor: not one that this API gave out.", {
      hint: "Pass the cursor of the page before, unchanged.",
    });
  return { id, since: since ? Number(since) : undefined };
}

/** Makes a page of rows that were fetched with one to spare, which tells whether more follow. */
export function toPage<Item>(
  rows: Item[],
  limit: number,
  positionOf: (item: Item) => Position,
): { items: Item[]; next_cursor: string | null } {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next_cursor: last && rows.length > limit ? encodeCursor(positionOf(last)) : null };
}
