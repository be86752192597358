// The three ways to become a member: as the first owner, by invitation, and by open sign-up.
import { eq, or, sql } from "drizzle-orm";
import { v7 as uuidv7 } from "uuid";
import { Problem } from "../errors/problem.ts";
import { openTenant } from "../fleet/tenants.ts";
import { type Database, database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { isSameSecret } from "../text/sha256.ts";
import { invitationsFor, openInvitation } from "./invitations.ts";
import {
  type AccountForm,
  type Newcomer,
  newcomerOf,
  refusePasswords,
  refuseTakenEmail,
} from "./newcomer.ts";
import { OWNER } from "./principal.ts";
import { clientOf, countAttempt, limitFailures } from "./rate-limits.ts";
import { isSignUpOpen, secretOf } from "./settings.ts";
import { invitations, type Member, members } from "./tables.ts";

type Seat = Pick<Member, "tenantId" | "role"> & { isOwner?: boolean };
export type Membership = Seat & { userId: string; invitedBy?: string };

/**
 * Writes account and membership together, using up every invitation to that person. The tables'
 * constraints settle races, and `recheck` then tells the loser what it would have been told a moment later.
 */
async function enrol(
  db: Database,
  { userId, email, account }: Newcomer,
  seat: Seat,
  { invitationId, recheck }: { invitationId?: string; recheck?: () => Promise<unknown> } = {},
): Promise<Membership> {
  const isUsed = eq(invitations.id, invitationId ?? "");
  // Null, which fails the whole batch, if someone else has used the invitation meanwhile.
  const tenantId = invitationId
    ? sql`(select ${invitations.tenantId} from ${invitations} where ${isUsed})`
    : seat.tenantId;
  const join = [
    db.insert(members).values({ ...seat, tenantId, userId, createdAt: Date.now() }),
    db.delete(invitations).where(or(isUsed, invitationsFor(seat.tenantId, email))),
  ] as const;
  try {
    await db.batch(account ? [...account, ...join] : join);
  } catch (error) {
    await recheck?.();
    await refuseTakenEmail(db, email);
    throw error;
  }
  return { userId, ...seat };
}

export async function hasOwner(db: Database): Promise<boolean> {
  return (await db.$count(members, sql`is_owner = 1`)) > 0;
}

export async function enrolOwner(
  env: Env,
  request: Request,
  form: AccountForm,
  secret: string,
): Promise<Membership> {
  const db = database(env);
  const refuseSecondOwner = async (): Promise<void> => {
    if (await hasOwner(db)) throw new Problem("UZ-ACCOUNT-002", "This deployment already has an owner.");
  };
  await refuseSecondOwner();
  const expected = secretOf(env, "SETUP_SECRET");
  await limitFailures(env, [["setUps", clientOf(request)]], async () => {
    if (!isSameSecret(secret, expected)) {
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
): Promise<Membership> {
  const db = database(env);
  if (form.password !== undefined) refusePasswords(env);
  const invitation = await openInvitation(db, token);
  const guest = await newcomerOf(env, request, form);
  if (invitation.email !== null && invitation.email !== guest.email) {
    throw new Problem("UZ-ACCOUNT-003", `This invitation is for ${invitation.email}, not ${guest.email}.`);
  }
  const seat = { tenantId: invitation.tenantId, role: invitation.role };
  const recheck = () => openInvitation(db, token);
  const membership = await enrol(db, guest, seat, { invitationId: invitation.id, recheck });
  return { ...membership, invitedBy: invitation.invitedBy };
}

export async function enrolWithNewTenant(env: Env, request: Request, form: AccountForm): Promise<Membership> {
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
