import { and, eq, ne, sql } from "drizzle-orm";
import { v7 as uuidv7 } from "uuid";
import type { AgentConfig, BundleFiles } from "../bundle/config.ts";
import type { Diagnostic } from "../bundle/diagnostics.ts";
import type { ParseOptions, WorkspaceFacts } from "../bundle/parse-context.ts";
import { withRunbooks } from "../bundle/with-runbooks.ts";
import { NO_ACTIVITY, outlineOf } from "../directory/summary.ts";
import { zombies } from "../directory/tables.ts";
import { isProblem, Problem } from "../errors/problem.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { openedHosts } from "../private-hosts/openings.ts";
import { publishRoute } from "../router/stub.ts";
import { listCredentials } from "../vault/credentials.ts";
import type { Install } from "../zombie/config/install.ts";
import type { Profile } from "../zombie/config/profile.ts";
import { usesOf } from "../zombie/config/uses.ts";
import type { VersionNote } from "../zombie/config/versions.ts";
import { zombieOf } from "../zombie/stub.ts";
import { tellAgents } from "./changes.ts";
import type { Workspace } from "./workspaces.ts";
import { findZombie, inWorkspace, type ZombieRecord } from "./zombies.ts";

const MANAGED_BY_APPLY: Diagnostic = {
  file: "TRIGGER.md",
  line: 1,
  message: "This agent is managed by `zombiectl apply`, whose next run will undo this change.",
  hint: "Make the same change in the agents' repository.",
};

export interface Installed {
  profile: Profile;
  /** Absent when the files were those that the agent already had. */
  version?: VersionNote;
  warnings: Diagnostic[];
}

/** What a bundle is checked against. `without` names an agent that the bundle will replace. */
export async function workspaceFacts(
  env: Env,
  workspaceId: string,
  without?: string,
): Promise<WorkspaceFacts> {
  const [credentials, privateHosts, agents] = await Promise.all([
    listCredentials(env, workspaceId),
    openedHosts(env, workspaceId),
    database(env)
      .select({ chains: sql<string>`json_group_object(name, outline -> 'chain')` })
      .from(zombies)
      .where(and(inWorkspace(workspaceId), without ? ne(zombies.name, without) : undefined))
      .get(),
  ]);
  return { credentials, privateHosts, chains: JSON.parse(agents?.chains ?? "{}") };
}

/** Parses a bundle against what the workspace holds, leaving out the agent that it will replace. */
export async function parseForWorkspace(
  env: Env,
  workspaceId: string,
  files: BundleFiles,
  { replaces, ...options }: ParseOptions & { replaces?: string } = {},
): Promise<{ config: AgentConfig; warnings: Diagnostic[] }> {
  const [{ parseBundle }, { catalog }, facts] = await Promise.all([
    import("../bundle/parse.ts"),
    import("../catalog.ts"),
    workspaceFacts(env, workspaceId, replaces),
  ]);
  return parseBundle(files, catalog, facts, options);
}

function nameTaken(name: string): Problem {
  return new Problem("UZ-ZMB-006", `This workspace already has an agent named "${name}".`);
}

type Origin = Omit<Install, "files" | "config">;

async function configure(
  env: Env,
  { id, tenantId, workspaceId }: ZombieRecord,
  install: Install,
): Promise<Omit<Installed, "warnings">> {
  const installed = await zombieOf(env, id).install({ id, tenantId, workspaceId }, install);
  await Promise.all([tellAgents(env, tenantId, id), publishRoute(env, installed.profile)]);
  return installed;
}

/** Checks files as an install would, without installing them. One that is left out is the installed one. */
export async function parseDraft(
  env: Env,
  zombie: ZombieRecord,
  draft: Partial<BundleFiles>,
): Promise<AgentConfig> {
  const installed = (await zombieOf(env, zombie.id).profile())?.files;
  const files = withRunbooks(
    { skill: draft.skill ?? installed?.skill ?? "", trigger: draft.trigger ?? installed?.trigger ?? "" },
    draft.runbooks ?? installed?.runbooks,
  );
  const options = { replaces: zombie.name, wereInstalled: files.trigger === installed?.trigger };
  return (await parseForWorkspace(env, zombie.workspaceId, files, options)).config;
}

/** Claims the name first. If the rest fails, the agent is listed, and installing again completes it. */
export async function installZombie(
  env: Env,
  workspace: Workspace,
  files: BundleFiles,
  origin: Origin,
): Promise<Installed> {
  const { config, warnings } = await parseForWorkspace(env, workspace.id, files, {
    wereInstalled: origin.firstNumber !== undefined,
  });
  const now = Date.now();
  const [zombie] = await database(env)
    .insert(zombies)
    .values({
      id: uuidv7(),
      tenantId: workspace.tenantId,
      workspaceId: workspace.id,
      name: config.name,
      status: origin.status ?? "active",
      outline: outlineOf(config, 0),
      activity: NO_ACTIVITY,
      // Listed before the agent loads its credentials, so that it misses no change and need not load them twice.
      uses: usesOf(config, [], config.notify ?? workspace.notify ?? undefined),
      createdAt: now,
      updatedAt: now,
    })
    .onConflictDoNothing()
    .returning();
  if (!zombie) throw nameTaken(config.name);
  return { ...(await configure(env, zombie, { files, config, ...origin })), warnings };
}

/** Replaces an agent's files. It keeps its id, history, spend and state, and may change its name. */
export async function reinstallZombie(
  env: Env,
  zombie: ZombieRecord,
  files: BundleFiles,
  origin: Origin,
): Promise<Installed> {
  const { config, warnings } = await parseForWorkspace(env, zombie.workspaceId, files, {
    replaces: zombie.name,
    wereInstalled: origin.restores !== undefined,
  });
  const isRenamed = config.name !== zombie.name;
  const setName = (name: string) =>
    database(env).update(zombies).set({ name }).where(eq(zombies.id, zombie.id));
  if (isRenamed) {
    if (await findZombie(env, zombie.workspaceId, config.name)) throw nameTaken(config.name);
    await setName(config.name);
  }
  const installed = await configure(env, zombie, { files, config, ...origin }).catch(async (error) => {
    // The name was claimed first, and an agent that refuses the files keeps its old one.
    if (isRenamed && isProblem(error)) await setName(zombie.name);
    throw error;
  });
  if (installed.version && !origin.applied) {
    const [, previous] = await zombieOf(env, zombie.id).versions();
    if (previous?.applied) warnings.push(MANAGED_BY_APPLY);
  }
  return { ...installed, warnings };
}
