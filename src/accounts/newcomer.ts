import { and, eq, notExists, type SQL } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import { v7 as uuidv7 } from "uuid";
import { Problem } from "../errors/problem.ts";
import { type Database, database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { visitorOf } from "./browser-session.ts";
import { issuerOf } from "./settings.ts";
import { members, PASSWORD_PROVIDER, signInMethods, users } from "./tables.ts";

export interface AccountForm {
  email?: string;
  password?: string;
  name?: string;
}

/** Someone about to become a member. */
export interface Newcomer {
  userId: string;
  email: string;
  /** What creates their account, if they have none. It runs in one batch with their membership. */
  account?: readonly [BatchItem<"sqlite">, ...BatchItem<"sqlite">[]];
}

/** Matches the users who signed in at the issuer and went no further. They hold no claim to their address. */
export function neverJoined(db: Database): SQL {
  return notExists(db.select().from(members).where(eq(members.userId, users.id)));
}

export function refusePasswords(env: Env): void {
  const issuer = issuerOf(env);
  if (!issuer) return;
  throw new Problem("UZ-REQ-001", `People sign in through ${issuer.name} here, not with passwords.`, {
    hint: "Open this deployment in a browser and sign in there.",
  });
}

export async function refuseTakenEmail(db: Database, email: string): Promise<void> {
  const taken = await db
    .select({ id: users.id })
    .from(users)
    .innerJoin(members, eq(members.userId, users.id))
    .where(eq(users.email, email))
    .get();
  if (!taken) return;
  throw new Problem("UZ-ACCOUNT-005", `${email} already has an account here.`, {
    hint: "Sign in with it, or use another address: an account belongs to one tenant.",
  });
}

/** The person who filled in the form, or who has signed in at the issuer. */
export async function newcomerOf(
  env: Env,
  request: Request,
  { email, password, name }: AccountForm,
  userId: string = uuidv7(),
): Promise<Newcomer> {
  const db = database(env);
  if (email === undefined || password === undefined) {
    const visitor = await visitorOf(env, request);
    if (!visitor)
      throw new Problem("UZ-REQ-001", "Give `email` and `password`, or sign in at the issuer first.");
    await refuseTakenEmail(db, visitor.email);
    return { userId: visitor.userId, email: visitor.email };
  }
  await refuseTakenEmail(db, email);
  const { hashPassword } = await import("better-auth/crypto");
  const created = { createdAt: new Date(), updatedAt: new Date() };
  const method = { providerId: PASSWORD_PROVIDER, accountId: userId, password: await hashPassword(password) };
  const account = [
    db.delete(users).where(and(eq(users.email, email), neverJoined(db))),
    db.insert(users).values({ id: userId, email, name: name ?? "", ...created }),
    db.insert(signInMethods).values({ id: uuidv7(), userId, ...method, ...created }),
  ] as const;
  return { userId, email, account };
}
