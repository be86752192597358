import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Sealed } from "../key-exchange.ts";

export const deviceLogins = sqliteTable("device_logins", {
  id: text("id").primaryKey(),
  status: text("status", { enum: ["pending", "verification_pending", "used", "aborted"] }).notNull(),
  publicKey: text("public_key").notNull(),
  tokenName: text("token_name").notNull(),
  wantsRefresh: integer("wants_refresh", { mode: "boolean" }).notNull(),
  expiresAt: integer("expires_at").notNull(),
  approvedBy: text("approved_by"),
  /** Readable only by the terminal that started the login. */
  sealed: text("sealed", { mode: "json" }).$type<Sealed & { refresh?: Sealed }>(),
  codeHash: text("code_hash"),
  wrongCodes: integer("wrong_codes").notNull().default(0),
  /** A keyed hash of the client that gave the right code. */
  usedBy: text("used_by"),
});

export type DeviceLogin = typeof deviceLogins.$inferSelect;

/** Rate limits' counters. */
export const attempts = sqliteTable(
  "attempts",
  {
    key: text("key").primaryKey(),
    count: integer("count").notNull(),
    expiresAt: integer("expires_at").notNull(),
  },
  (table) => [index("attempts_by_expiry").on(table.expiresAt)],
);

export const idempotentRequests = sqliteTable(
  "idempotent_requests",
  {
    /** Keyed hashes: of the caller with their key, and of the request. */
    key: text("key").primaryKey(),
    requestHash: text("request_hash").notNull(),
    /** Null while the first request is being answered. */
    sealedAnswer: text("sealed_answer"),
    expiresAt: integer("expires_at").notNull(),
  },
  (table) => [index("idempotent_requests_by_expiry").on(table.expiresAt)],
);
