import { eq } from "drizzle-orm";
import { keyedHash } from "../../accounts/secrets.ts";
import { type Member, members } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { isSameSecret } from "../../text/sha256.ts";
import { isAtLeast } from "../../wording/roles.ts";

/** Each operator gets a nonce of their own, so that it is worth nothing once they have left. */
export function nonceFor(env: Env, userId: string, stored: string): string {
  return `${userId}.${keyedHash(env, "grant nonce", `${userId}/${stored}`)}`;
}

/** The member whose nonce this is, provided that they are still an operator. */
export async function operatorOfNonce(env: Env, given: string, stored: string): Promise<Member | undefined> {
  const [userId = ""] = given.split(".");
  if (!isSameSecret(given, nonceFor(env, userId, stored))) return undefined;
  const member = await database(env).select().from(members).where(eq(members.userId, userId)).get();
  return member && isAtLeast(member.role, "operator") ? member : undefined;
}
