import { asc, eq } from "drizzle-orm";
import { tenants } from "../accounts/tables.ts";
import { walletOf } from "../billing/stub.ts";
import { Problem } from "../errors/problem.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { createWorkspace, listWorkspaces, type Workspace } from "./workspaces.ts";

export type Tenant = typeof tenants.$inferSelect;

/** Gives a new tenant its wallet and first workspace. Safe to repeat. */
export async function openTenant(
  env: Env,
  { id, name, postpaid }: { id: string; name: string; postpaid: boolean },
): Promise<{ workspaceId: string }> {
  await database(env).insert(tenants).values({ id, name, createdAt: Date.now() }).onConflictDoNothing();
  await walletOf(env, id).open(postpaid ? "postpaid" : "prepaid");
  const first = async (): Promise<Workspace | undefined> => (await listWorkspaces(env, id))[0];
  // Of two calls at once, the loser takes the winner's workspace.
  const orTheWinners = async (error: unknown): Promise<Workspace> => {
    const workspace = await first();
    if (!workspace) throw error;
    return workspace;
  };
  const workspace = (await first()) ?? (await createWorkspace(env, id, "default").catch(orTheWinners));
  return { workspaceId: workspace.id };
}

export function listTenants(env: Env): Promise<Tenant[]> {
  return database(env).select().from(tenants).orderBy(asc(tenants.createdAt));
}

export async function requireTenant(env: Env, id: string): Promise<Tenant> {
  const tenant = await database(env).select().from(tenants).where(eq(tenants.id, id)).get();
  if (!tenant)
    throw new Problem("UZ-REQ-001", `There is no tenant ${id}.`, { hint: "GET /v1/tenants lists them." });
  return tenant;
}
