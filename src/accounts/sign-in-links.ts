import { randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { v7 as uuidv7 } from "uuid";
import { Problem } from "../errors/problem.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { SESSION_SECONDS, sessionCookie } from "./browser-session.ts";
import { readLink } from "./link-tokens.ts";
import { devicesOf } from "./refresh-tokens.ts";
import { hashOf } from "./secrets.ts";
import { browserSessions, members, verifications } from "./tables.ts";

function refuseLink(): never {
  throw new Problem("UZ-ACCOUNT-008", "A sign-in link works once, for ten minutes, and this one is spent.");
}

/** Uses a link up, and gives the `Set-Cookie` of the session that it buys. */
export async function redeemLink(env: Env, request: Request, linkToken: string): Promise<string> {
  const db = database(env);
  const { userId, deviceId, expiresAt } = readLink(env, linkToken) ?? refuseLink();
  const [member, devices] = await Promise.all([
    db.select().from(members).where(eq(members.userId, userId)).get(),
    devicesOf(db, userId),
  ]);
  if (!member || (deviceId && !devices.some(({ id }) => id === deviceId))) refuseLink();

  const made = { createdAt: new Date(), updatedAt: new Date() };
  const spent = { ...made, id: hashOf(linkToken), identifier: "spent sign-in link", value: "", expiresAt };
  const { meta } = await db.insert(verifications).values(spent).onConflictDoNothing();
  if (meta.changes === 0) refuseLink();

  const token = randomBytes(32).toString("hex");
  const ends = new Date(Date.now() + SESSION_SECONDS * 1000);
  await db
    .insert(browserSessions)
    .values({ ...made, id: uuidv7(), userId, deviceId, token, expiresAt: ends });
  return sessionCookie(env, request, token);
}
