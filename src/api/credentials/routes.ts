import { markCredentialUsers, tellAllAgents } from "../../fleet/changes.ts";
import type { Workspace } from "../../fleet/workspaces.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import * as vault from "../../vault/credentials.ts";
import { route } from "../route.ts";
import { deleteCredential, listCredentials, storeCredential } from "./contract.ts";

async function spreadChange(env: Env, { tenantId }: Workspace): Promise<void> {
  await Promise.all([tellAllAgents(env, tenantId), vault.sweepVault(env, Date.now())]);
}

export const credentialRoutes = [
  route(storeCredential, async ({ env, workspace, body: { name, data, overwrite } }) => {
    const existing = await vault.findCredential(env, workspace.id, name);
    if (existing && !overwrite) return { name, status: "skipped" as const, hosts: existing.hosts };
    const mark = markCredentialUsers(database(env), workspace.id, name);
    const { hosts } = await vault.storeCredential(env, { workspaceId: workspace.id, name, data }, [mark]);
    await spreadChange(env, workspace);
    return { name, status: existing ? ("overwritten" as const) : ("stored" as const), hosts };
  }),

  route(listCredentials, async ({ env, workspace }) => {
    const records = await vault.listCredentials(env, workspace.id);
    return {
      credentials: records.map(({ name, createdAt, updatedAt, hosts, fields }) => ({
        name,
        created_at: createdAt,
        updated_at: updatedAt,
        hosts,
        fields,
      })),
    };
  }),

  route(deleteCredential, async ({ env, workspace, params: { name } }) => {
    await vault.deleteCredentials(env, { workspaceId: workspace.id, name }, [
      markCredentialUsers(database(env), workspace.id, name),
    ]);
    await spreadChange(env, workspace);
  }),
];
