import { isDeepStrictEqual } from "node:util";
import pMap from "p-map";
import type { RequestFor } from "../../src/api/client-types.ts";
import { bodyOf, filesOf } from "../bundles/files.ts";
import { type AgentDetail, type AgentPath, fetchAgent, fetchAllAgents } from "../client/agents.ts";
import type { ApiClient } from "../client/api.ts";
import { inBatches } from "../client/batches.ts";
import { CliError } from "../frame/errors.ts";
import { AGENTS_AT_ONCE } from "./format.ts";
import { restoreHistory } from "./history.ts";
import type { Archive, Belongings } from "./read.ts";

const ADD_BELONGINGS = "POST /v1/workspaces/{workspace_id}/zombies/{zombie_id}/belongings";
const MEMORIES_PER_REQUEST = 250;

type ArchivedAgent = Archive["agents"][number];
type Restored = AgentDetail & { events: number };
type Workspace = { workspace_id: string };

async function requireCredentials(
  api: ApiClient,
  params: Workspace,
  { manifest, agents }: Archive,
): Promise<void> {
  const { credentials } = await api.call("GET /v1/workspaces/{workspace_id}/credentials", { params });
  const needed = new Set(
    agents.flatMap(({ config }) => [...config.credentials, config.provider, ...(config.fallback ?? [])]),
  );
  const missing = manifest.credentials.filter(
    ({ name }) => needed.has(name) && credentials.every((stored) => stored.name !== name),
  );
  if (missing.length === 0) return;
  const described = missing.map(({ name, fields, hosts }) => {
    const binding = hosts.length > 0 ? `; for ${hosts.join(", ")}` : "";
    return `${name} (${fields.join(", ")}${binding})`;
  });
  throw new CliError(
    "UZ-ZMB-003",
    `An export holds no secrets, and this workspace lacks ${described.join(", ")}.`,
    {
      hint: "Store each with `zombiectl credential add <name>`, then import again. Nothing was changed.",
    },
  );
}

/** The names of the agents that an earlier, interrupted import has already installed. */
async function alreadyInstalled(
  api: ApiClient,
  params: Workspace,
  { agents }: Archive,
): Promise<Set<string>> {
  const names = new Set((await fetchAllAgents(api, params)).map(({ name }) => name));
  for (const { config, files } of agents.filter(({ config }) => names.has(config.name))) {
    const installed = await fetchAgent(api, { ...params, zombie_id: config.name });
    if (isDeepStrictEqual(filesOf(installed), files)) continue;
    throw new CliError("ALREADY_EXISTS", `This workspace has another agent named ${config.name}.`, {
      hint: "Import into a new workspace: `zombiectl workspace add`. Nothing was changed.",
    });
  }
  return names;
}

async function addBelongings(
  api: ApiClient,
  params: AgentPath,
  { memories, ...rest }: Belongings,
): Promise<void> {
  const add = (part: Partial<Belongings>): Promise<void> =>
    api.call(ADD_BELONGINGS, { params, body: part as RequestFor<typeof ADD_BELONGINGS>["body"] });
  await add(rest);
  for await (const batch of inBatches(memories, MEMORIES_PER_REQUEST)) await add({ memories: batch });
}

/** A setting that the workspace already has stays. */
async function restoreSettings(api: ApiClient, params: Workspace, { manifest }: Archive): Promise<void> {
  const { caps, notify } = await api.call("GET /v1/workspaces/{workspace_id}", { params });
  const body = {
    daily_dollars: caps.daily_dollars ? undefined : (manifest.caps.daily_dollars ?? undefined),
    monthly_dollars: caps.monthly_dollars ? undefined : (manifest.caps.monthly_dollars ?? undefined),
    notify: notify ? undefined : (manifest.notify ?? undefined),
  };
  if (Object.values(body).some(Boolean))
    await api.call("PATCH /v1/workspaces/{workspace_id}", { params, body });
}

/** Agents arrive stopped, since their old selves may still run. It only adds, so it can be run again. */
export async function restoreArchive(
  api: ApiClient,
  params: Workspace,
  archive: Archive,
): Promise<Restored[]> {
  await requireCredentials(api, params, archive);
  const installed = await alreadyInstalled(api, params, archive);
  await restoreSettings(api, params, archive);
  async function installOnce({ config, files, version }: ArchivedAgent): Promise<void> {
    if (installed.has(config.name)) return;
    const body = { ...bodyOf({ files }), status: "stopped", version } as const;
    await api.call("POST /v1/workspaces/{workspace_id}/zombies", { params, body });
    installed.add(config.name);
  }
  // Agents with chains go one at a time, since the platform finds a cycle only among those already installed.
  for (const agent of archive.agents) if (agent.config.chain.length > 0) await installOnce(agent);

  async function restoreAgent(archived: ArchivedAgent, index: number): Promise<Restored> {
    await installOnce(archived);
    const { config, folder, belongings } = archived;
    const agent = { ...params, zombie_id: config.name };
    await addBelongings(api, agent, belongings);
    // Shared memory is reached through an agent, whose secrets are kept out of it.
    if (index === 0) await addBelongings(api, agent, archive.shared);
    const events = await restoreHistory(api, agent, folder);
    return { ...(await fetchAgent(api, agent)), events };
  }
  return pMap(archive.agents, restoreAgent, { concurrency: AGENTS_AT_ONCE });
}
