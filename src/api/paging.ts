import { z } from "zod";

export const cursorParam = z.string().max(256).optional();

export const pageQuery = z.object({
  limit: z.coerce.number<number>().int().min(1).max(200).default(50),
  cursor: cursorParam,
});

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}
