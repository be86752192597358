import type { Line } from "./print.ts";
import { dim, render, type Text } from "./text.ts";

const GAP = 2;

/** Aligned columns, without borders so that `grep` and `awk` can read them. Cells hold one line each. */
export async function columns(rows: Text[][]): Promise<Line[]> {
  const { default: widthOf } = await import("fast-string-width");
  const cellWidths = rows.map((row) => row.map((cell) => widthOf(render(cell))));
  const widest: number[] = [];
  for (const row of cellWidths) {
    for (const [column, width] of row.entries()) widest[column] = Math.max(widest[column] ?? 0, width);
  }
  return rows.map((row, index) => {
    const last = row.findLastIndex((cell) => cell !== "");
    const padding = (column: number) => (widest[column] ?? 0) - (cellWidths[index]?.[column] ?? 0) + GAP;
    return row.map((cell, column) => (column < last ? [cell, " ".repeat(padding(column))] : cell));
  });
}

/** One row for each item, under the headings of `cells`. */
export async function table<Item>(
  items: Item[],
  whenEmpty: Line,
  cells: Record<string, (item: Item) => Text>,
): Promise<Line[]> {
  if (items.length === 0) return [whenEmpty];
  const rows = items.map((item) => Object.values(cells).map((cell) => cell(item)));
  return columns([Object.keys(cells).map((heading) => dim(heading.toUpperCase())), ...rows]);
}

/** Labelled values, one to a line. Those without a value are left out. */
export function fields(values: Record<string, Line>): Promise<Line[]> {
  return columns(Object.entries(values).flatMap(([label, value]) => (value ? [[dim(label), value]] : [])));
}
