// better-auth's four models. It fixes the property names; the table names are ours.
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** The values of `signInMethods.providerId`. */
export const PASSWORD_PROVIDER = "credential";
export const ISSUER_PROVIDER = "oidc";

const date = (name: string) => integer(name, { mode: "timestamp_ms" });

const common = () => ({
  id: text("id").primaryKey(),
  createdAt: date("created_at").notNull(),
  updatedAt: date("updated_at").notNull(),
});

export const users = sqliteTable("users", {
  ...common(),
  name: text("name").notNull(),
  email: text("email").notNull().unique(),
  emailVerified: integer("email_verified", { mode: "boolean" }).notNull().default(false),
  image: text("image"),
});

/** A column whose row goes when the user does. */
export const userColumn = (name: string) =>
  text(name)
    .notNull()
    .references(() => users.id, { onDelete: "cascade" });

export const signInMethods = sqliteTable(
  "sign_in_methods",
  {
    ...common(),
    userId: userColumn("user_id"),
    providerId: text("provider_id").notNull(),
    /** The issuer's URL and `sub`, or for a password the user's id. */
    accountId: text("account_id").notNull(),
    /** An scrypt hash. */
    password: text("password"),
    // Always null: the issuer's tokens are dropped before the row is written.
    accessToken: text("access_token"),
    refreshToken: text("refresh_token"),
    idToken: text("id_token"),
    accessTokenExpiresAt: date("access_token_expires_at"),
    refreshTokenExpiresAt: date("refresh_token_expires_at"),
    scope: text("scope"),
  },
  (table) => [
    uniqueIndex("sign_in_methods_by_subject").on(table.providerId, table.accountId),
    index("sign_in_methods_by_user").on(table.userId),
  ],
);

export const browserSessions = sqliteTable(
  "browser_sessions",
  {
    ...common(),
    userId: userColumn("user_id"),
    /** Useless alone: the cookie is this with a signature. */
    token: text("token").notNull().unique(),
    expiresAt: date("expires_at").notNull(),
    /** Ours: the terminal's login that this session came from by a link, and ends with. */
    deviceId: text("device_id"),
    ipAddress: text("ip_address"),
    userAgent: text("user_agent"),
  },
  (table) => [
    index("browser_sessions_by_user").on(table.userId),
    index("browser_sessions_by_expiry").on(table.expiresAt),
  ],
);

/** The state of sign-ins that are away at the issuer, and the sign-in links that are spent. */
export const verifications = sqliteTable(
  "verifications",
  {
    ...common(),
    identifier: text("identifier").notNull(),
    value: text("value").notNull(),
    expiresAt: date("expires_at").notNull(),
  },
  (table) => [index("verifications_by_identifier").on(table.identifier)],
);
