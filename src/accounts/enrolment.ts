// The three ways to become a member: as the first owner, by invitation, and by open sign-up.
import { timingSafeEqual } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import type { SQLiteInsertValue } from "drizzle-orm/sqlite-core";
import { v7 as uuidv7 } from "uuid";
import { Problem } from "../errors/problem.ts";
import { openTenant } from "../fleet/tenants.ts";
import { type Database, database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { openInvitation } from "./invitations.ts";
import {
  type AccountForm,
  type Newcomer,
  newcomerOf,
  refusePasswords,
  refuseTakenEmail,
} from "./newcomer.ts";
import { OWNER } from "./principal.ts";
import { clientOf, countAttempt, limitFailures } from "./rate-limits.ts";
import { hashOf } from "./secrets.ts";
import { isSignUpOpen, secretOf } from "./settings.ts";
import { invitations, type Member, members } from "./tables.ts";

type Seat = Pick<SQLiteInsertValue<typeof members>, "tenantId" | "role" | "isOwner">;

/**
 * Writes account and membership together. The tables' constraints settle races, and `recheck`
 * then tells the loser what it would have been told a moment later.
 */
async function enrol(
  db: Database,
  { userId, email, inserts }: Newcomer,
  seat: Seat,
  { also = [], recheck }: { also?: BatchItem<"sqlite">[]; recheck?: () => Promise<unknown> } = {},
): Promise<Member> {
  const join = db.insert(members).values({ ...seat, userId, createdAt: Date.now() });
  const read = db.select().from(members).where(eq(members.userId, userId));
  try {
    const results = await db.batch([...inserts, join, ...also, read] as [BatchItem<"sqlite">]);
    return (results.at(-1) as [Member])[0];
  } catch (error) {
    await recheck?.();
    await refuseTakenEmail(db, email);
    throw error;
  }
}

export async function hasOwner(db: Database): Promise<boolean> {
  return (await db.$count(members, sql`is_owner = 1`)) > 0;
}

export async function enrolOwner(
  env: Env,
  request: Request,
  form: AccountForm,
  secret: string,
): Promise<Member> {
  const db = database(env);
  const refuseSecondOwner = async (): Promise<void> => {
    if (await hasOwner(db)) throw new Problem("UZ-ACCOUNT-002", "This deployment already has an owner.");
  };
  await refuseSecondOwner();
  const expected = Buffer.from(hashOf(secretOf(env, "SETUP_SECRET")));
  await limitFailures(env, [["setUps", clientOf(request)]], async () => {
    if (!timingSafeEqual(Buffer.from(hashOf(secret)), expected)) {
      throw new Problem("UZ-ACCOUNT-001", "That is not this deployment's set-up secret.");
    }
  });
  const owner = await newcomerOf(env, request, form, OWNER.userId);
  await openTenant(env, { id: OWNER.tenantId, name: new URL(request.url).hostname, postpaid: true });
  const seat = { tenantId: OWNER.tenantId, role: "admin", isOwner: true } as const;
  return enrol(db, owner, seat, { recheck: refuseSecondOwner });
}

export async function enrolInvited(
  env: Env,
  request: Request,
  form: AccountForm,
  token: string,
): Promise<Member> {
  const db = database(env);
  if (form.password !== undefined) refusePasswords(env);
  const invitation = await openInvitation(db, token);
  const guest = await newcomerOf(env, request, form);
  if (invitation.email !== null && invitation.email !== guest.email) {
    throw new Problem("UZ-ACCOUNT-003", `This invitation is for ${invitation.email}, not ${guest.email}.`);
  }
  const isThisOne = eq(invitations.id, invitation.id);
  // Null, which fails the whole batch, if someone else has used the invitation meanwhile.
  const tenantId = sql`(select ${invitations.tenantId} from ${invitations} where ${isThisOne})`;
  return enrol(
    db,
    guest,
    { tenantId, role: invitation.role },
    { also: [db.delete(invitations).where(isThisOne)], recheck: () => openInvitation(db, token) },
  );
}

export async function enrolWithNewTenant(env: Env, request: Request, form: AccountForm): Promise<Member> {
  const db = database(env);
  if (!isSignUpOpen(env) || !(await hasOwner(db))) {
    throw new Problem("UZ-ACCOUNT-003", "Sign-up is closed on this deployment.", {
      hint: "Ask an admin for an invitation.",
    });
  }
  if (form.password !== undefined) refusePasswords(env);
  await countAttempt(env, ["signUps", clientOf(request)]);
  const founder = await newcomerOf(env, request, form);
  const tenantId = uuidv7();
  await openTenant(env, { id: tenantId, name: founder.email, postpaid: false });
  return enrol(db, founder, { tenantId, role: "admin" });
}
