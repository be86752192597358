import { useRef } from "preact/hooks";
import { type Loaded, useLoad } from "./use-load.ts";

interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export interface Pages<Item> extends Loaded<Item[]> {
  /** Absent at the end of the list. */
  more?(): Promise<void>;
}

/** A list that grows at its head when it is reloaded, and at its tail with `more`. */
export function usePages<Item>(
  load: (cursor?: string) => Promise<Page<Item>>,
  idOf: (item: Item) => string,
  everyMs?: number,
): Pages<Item> {
  const held = useRef<Page<Item>>({ items: [], next_cursor: null });
  const pages = useLoad(async () => {
    const head = await load();
    const last = head.next_cursor === null ? undefined : head.items.at(-1);
    const { items, next_cursor } = held.current;
    const joint = last ? items.findIndex((item) => idOf(item) === idOf(last)) : -1;
    // When more than a page is new, the older items are dropped, so that the list has no hole.
    held.current = joint < 0 ? head : { items: [...head.items, ...items.slice(joint + 1)], next_cursor };
    return held.current;
  }, everyMs);

  async function more(cursor: string): Promise<void> {
    const { items, next_cursor } = await load(cursor);
    if (held.current.next_cursor === cursor)
      held.current = { items: [...held.current.items, ...items], next_cursor };
    await pages.reload();
  }
  const cursor = pages.value?.next_cursor;
  return { ...pages, value: pages.value?.items, more: cursor ? () => more(cursor) : undefined };
}
