import type { z } from "zod";
import type { Membership } from "../../accounts/enrolment.ts";
import { signToken } from "../../accounts/tokens.ts";
import { listWorkspaces } from "../../fleet/workspaces.ts";
import type { Env } from "../../platform/env.ts";
import type { enrolled, shortLivedToken } from "./shapes.ts";

export function tokenFor(
  env: Env,
  request: Request,
  member: Membership,
): Promise<z.output<typeof shortLivedToken>> {
  return signToken(env, member, { origin: new URL(request.url).origin });
}

/** All that a new member needs for a first call. */
export async function welcome(
  env: Env,
  request: Request,
  member: Membership,
): Promise<z.output<typeof enrolled>> {
  const [oldest] = await listWorkspaces(env, member.tenantId);
  return {
    ...(await tokenFor(env, request, member)),
    user_id: member.userId,
    tenant_id: member.tenantId,
    role: member.role,
    workspace_id: oldest?.id ?? null,
  };
}
