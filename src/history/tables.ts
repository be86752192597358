import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Approval, EventRow } from "./shapes.ts";

/** An event id starts with its time, so it also orders the rows. */
export const events = sqliteTable(
  "events",
  {
    zombieId: text("zombie_id").notNull(),
    eventId: text("event_id").notNull(),
    workspaceId: text("workspace_id").notNull(),
    actor: text("actor").notNull(),
    status: text("status").notNull(),
    updatedAt: integer("updated_at").notNull(),
    detail: text("detail", { mode: "json" }).$type<EventRow>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.zombieId, table.eventId] }),
    index("events_by_workspace").on(table.workspaceId, table.eventId),
  ],
);

export const approvals = sqliteTable(
  "approvals",
  {
    gateId: text("gate_id").primaryKey(),
    workspaceId: text("workspace_id").notNull(),
    zombieId: text("zombie_id").notNull(),
    status: text("status").notNull(),
    kind: text("kind").notNull(),
    detail: text("detail", { mode: "json" }).$type<Approval>().notNull(),
  },
  (table) => [
    index("approvals_by_status").on(table.workspaceId, table.status, table.gateId),
    index("approvals_by_zombie").on(table.zombieId),
  ],
);
