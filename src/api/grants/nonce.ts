import { eq } from "drizzle-orm";
import { isSameSecret, keyedHash } from "../../accounts/secrets.ts";
import { members } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { isAtLeast } from "../../wording/roles.ts";

/** Each operator gets a nonce of their own, so that it is worth nothing once they have left. */
export function nonceFor(env: Env, userId: string, stored: string): string {
  return `${userId}.${keyedHash(env, "grant nonce", `${userId}/${stored}`)}`;
}

export async function isOperatorsNonce(env: Env, given: string, stored: string): Promise<boolean> {
  const [userId = ""] = given.split(".");
  if (!isSameSecret(given, nonceFor(env, userId, stored))) return false;
  const member = await database(env).select().from(members).where(eq(members.userId, userId)).get();
  return member !== undefined && isAtLeast(member.role, "operator");
}
