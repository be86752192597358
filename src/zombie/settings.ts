import { and, eq } from "drizzle-orm";
import { tenants, workspaces } from "../accounts/tables.ts";
import type { AgentConfig } from "../bundle/config.ts";
import type { ProviderChoice } from "../fleet/provider.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { serviceOfCredential } from "../tools/skills/binding.ts";
import {
  type CredentialRecord,
  findCredential,
  listCredentials,
  readSealed,
  type SealedCredential,
} from "../vault/credentials.ts";
import type { Identity } from "./profile.ts";

/** What an agent needs from its workspace and tenant. Every secret in it is still sealed. */
export interface Settings {
  credentials: SealedCredential[];
  /** The credentials that come with granted services. */
  grantedCredentials: string[];
  /** The agent's own provider, else its tenant's. `credential` is absent when it has been deleted. */
  provider?: { name: string; credential?: SealedCredential; model?: string };
  workspaceDeleted: boolean;
}

/** The credentials that an agent's tools may use. */
export function toolCredentials({ credentials, mcp }: AgentConfig): string[] {
  return [...new Set([...credentials, ...mcp.flatMap(({ credential }) => credential ?? [])])];
}

function namedCredentials(config: AgentConfig): string[] {
  const webhookSecrets = config.triggers.flatMap((trigger) =>
    trigger.type === "webhook" ? [trigger.credential] : [],
  );
  return [...toolCredentials(config), ...webhookSecrets];
}

/** What an agent must be told of: credentials by name, and `service:<name>` for any of a granted service. */
export function usesOf(config: AgentConfig, granted: string[]): string[] {
  const names = [...namedCredentials(config), ...(config.provider ? [config.provider] : [])];
  return [...new Set(names), ...granted.map((service) => `service:${service}`)];
}

/** The entries of `usesOf` that a change to this credential concerns. */
export function usesOfCredential(name: string): string[] {
  return [name, `service:${serviceOfCredential(name)?.name ?? name}`];
}

/** A grant brings one credential: the one named exactly after the service, else the first named for it. */
function credentialOfService(records: CredentialRecord[], service: string): CredentialRecord | undefined {
  const candidates = records.filter(
    ({ name, isProvider }) => !isProvider && usesOfCredential(name).includes(`service:${service}`),
  );
  return candidates.find(({ name }) => name === service) ?? candidates[0];
}

async function loadProvider(
  env: Env,
  workspaceId: string | null,
  name: string | null,
  model?: string | null,
): Promise<Settings["provider"]> {
  if (!workspaceId || !name) return undefined;
  const record = await findCredential(env, workspaceId, name);
  return { name, credential: record && (await readSealed(env, record)), model: model ?? undefined };
}

export function loadTenantProvider(env: Env, tenant: ProviderChoice): Promise<Settings["provider"]> {
  return loadProvider(env, tenant.providerWorkspaceId, tenant.providerCredential, tenant.providerModel);
}

export async function loadSettings(
  env: Env,
  { tenantId, workspaceId }: Identity,
  config: AgentConfig,
  granted: string[],
): Promise<Settings> {
  const [home, records] = await Promise.all([
    database(env)
      .select({ tenant: tenants, deletedAt: workspaces.deletedAt })
      .from(tenants)
      .innerJoin(workspaces, and(eq(tenants.id, tenantId), eq(workspaces.id, workspaceId)))
      .get(),
    listCredentials(env, workspaceId),
  ]);
  if (!home || home.deletedAt !== null)
    return { credentials: [], grantedCredentials: [], workspaceDeleted: true };

  const grantedCredentials = granted.flatMap((service) => credentialOfService(records, service)?.name ?? []);
  const wanted = new Set([...namedCredentials(config), ...grantedCredentials]);
  const [credentials, provider] = await Promise.all([
    Promise.all(records.filter(({ name }) => wanted.has(name)).map((record) => readSealed(env, record))),
    config.provider ? loadProvider(env, workspaceId, config.provider) : loadTenantProvider(env, home.tenant),
  ]);
  return { credentials, grantedCredentials, provider, workspaceDeleted: false };
}
