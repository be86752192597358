import type { ComponentChildren, VNode } from "preact";
import { Empty } from "./page.tsx";

interface TableProps<Row> {
  rows: Row[];
  /** Keeps a row's open dialog with that row when the list changes. */
  keyOf(row: Row): string | number;
  empty: ComponentChildren;
  /** Cells by their heading. The first names the row. */
  columns: Record<string, (row: Row) => ComponentChildren>;
  actions?: false | ((row: Row) => ComponentChildren);
}

/** On a phone, each row becomes a card of labelled values. */
export function Table<Row>({ rows, keyOf, empty, columns, actions }: TableProps<Row>): VNode {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <div class="panel">
      <table class="grid">
        <thead>
          <tr>
            {Object.keys(columns).map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
            {actions && (
              <th scope="col">
                <span class="unseen">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {Object.entries(columns).map(([name, cell]) => (
                <td key={name} data-label={name}>
                  <div>{cell(row)}</div>
                </td>
              ))}
              {actions && (
                <td class="actions">
                  <div class="row">{actions(row)}</div>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
