import { and, eq, isNull } from "drizzle-orm";
import type { z } from "zod";
import { type Member, workspaces } from "../../accounts/tables.ts";
import { signToken } from "../../accounts/tokens.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import type { enrolled, shortLivedToken } from "./shapes.ts";

export function tokenFor(
  env: Env,
  request: Request,
  member: Pick<Member, "userId" | "tenantId" | "role">,
): Promise<z.output<typeof shortLivedToken>> {
  return signToken(env, member, { origin: new URL(request.url).origin });
}

/** All that a new member needs for a first call. */
export async function welcome(
  env: Env,
  request: Request,
  member: Member,
): Promise<z.output<typeof enrolled>> {
  const oldest = await database(env)
    .select({ id: workspaces.id })
    .from(workspaces)
    .where(and(eq(workspaces.tenantId, member.tenantId), isNull(workspaces.deletedAt)))
    .orderBy(workspaces.createdAt)
    .get();
  return {
    ...(await tokenFor(env, request, member)),
    user_id: member.userId,
    tenant_id: member.tenantId,
    role: member.role,
    workspace_id: oldest?.id ?? null,
  };
}
