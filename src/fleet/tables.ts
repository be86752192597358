import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { ZombieStatus } from "../history/shapes.ts";
import type { Activity, Outline } from "../zombie/summary.ts";

/** The directory of agents. Names are decided here; the rest is a copy of what each agent's object knows. */
export const zombies = sqliteTable(
  "zombies",
  {
    id: text("id").primaryKey(),
    tenantId: text("tenant_id").notNull(),
    workspaceId: text("workspace_id").notNull(),
    name: text("name").notNull(),
    status: text("status").$type<ZombieStatus>().notNull(),
    outline: text("outline", { mode: "json" }).$type<Outline>().notNull(),
    activity: text("activity", { mode: "json" }).$type<Activity>().notNull(),
    /** The credentials and services whose changes it must be told of. */
    uses: text("uses", { mode: "json" }).$type<string[]>().notNull(),
    /** 0, or the mark of the latest change that it has not yet been told of. */
    untold: integer("untold").notNull().default(0),
    createdAt: integer("created_at").notNull(),
    updatedAt: integer("updated_at").notNull(),
    /** Set until the last of its history is purged. */
    deletedAt: integer("deleted_at"),
  },
  (table) => [
    uniqueIndex("zombies_by_name").on(table.workspaceId, table.name).where(sql`deleted_at is null`),
    index("zombies_by_age").on(table.workspaceId, table.id),
    index("zombies_untold").on(table.tenantId).where(sql`untold > 0`),
    index("zombies_deleted").on(table.deletedAt).where(sql`deleted_at is not null`),
  ],
);

/** Not a count, which would come back to a value that a slow teller still holds, and be cleared by it. */
export const NEW_MARK = sql`(random() & 0xffffffffffff) + 1`;
