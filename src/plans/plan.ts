import { isDeepStrictEqual } from "node:util";
import pMap from "p-map";
import type { AgentConfig, BundleFiles } from "../bundle/config.ts";
import type { Diagnostic } from "../bundle/diagnostics.ts";
import { parseBundle } from "../bundle/parse.ts";
import type { WorkspaceFacts } from "../bundle/parse-context.ts";
import { abilitiesOf, widenings } from "../bundle/widening.ts";
import { catalog } from "../catalog.ts";
import { zombies } from "../directory/tables.ts";
import { isProblem } from "../errors/problem.ts";
import { workspaceFacts } from "../fleet/install.ts";
import { inWorkspace } from "../fleet/zombies.ts";
import type { ZombieStatus } from "../history/shapes.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import type { VersionNote } from "../zombie/config/versions.ts";
import { zombieOf } from "../zombie/stub.ts";
import { type DeliveryForecast, forecastDeliveries } from "./deliveries.ts";

const AGENTS_AT_ONCE = 20;

export interface PlanRequest {
  agents: { name: string; files: BundleFiles }[];
  /** The `chain` of every agent of the folder, which may be planned in several requests. */
  chains: Record<string, string[]>;
  /** Also tries changed triggers on the deliveries since this time. */
  since?: number;
}

export interface AgentPlan {
  name: string;
  action: "create" | "update" | "none";
  errors: Diagnostic[];
  warnings: Diagnostic[];
  widened: string[];
  /** Absent for a new agent. */
  status?: ZombieStatus;
  /** For an update: the version that it would replace. */
  replaces?: VersionNote & { files: BundleFiles };
  deliveries?: DeliveryForecast;
}

export interface Plan {
  agents: AgentPlan[];
  /** The workspace's agents that the folder lacks. */
  others: { name: string; status: ZombieStatus; chain: readonly string[] }[];
}

type Checked = Pick<AgentPlan, "errors" | "warnings"> & { config?: AgentConfig };

function tryParse(files: BundleFiles, workspace?: WorkspaceFacts): Checked {
  try {
    // A rollback is previewed as a plan of an earlier version.
    return { ...parseBundle(files, catalog, workspace, { wereInstalled: true }), errors: [] };
  } catch (error) {
    if (!isProblem(error) || !error.extra?.errors) throw error;
    return { errors: error.extra.errors as Diagnostic[], warnings: [] };
  }
}

/** Git on Windows checks the same commit out with other line endings. */
function withUnixLines(value: unknown): unknown {
  if (typeof value === "string") return value.replaceAll("\r\n", "\n");
  return Object.fromEntries(
    Object.entries(Object(value)).flatMap(([key, part]) => (part ? [[key, withUnixLines(part)]] : [])),
  );
}

/** What installing these files would change. It changes nothing itself. */
export async function planAgents(env: Env, workspaceId: string, request: PlanRequest): Promise<Plan> {
  const [installed, directory] = await Promise.all([
    workspaceFacts(env, workspaceId),
    database(env)
      .select({ id: zombies.id, name: zombies.name, status: zombies.status, activity: zombies.activity })
      .from(zombies)
      .where(inWorkspace(workspaceId))
      .orderBy(zombies.name),
  ]);
  const { since } = request;
  const facts = { ...installed, chains: { ...installed.chains, ...request.chains } };
  const listed = new Map(directory.map((zombie) => [zombie.name, zombie]));

  async function planAgent({ name, files }: PlanRequest["agents"][number]): Promise<AgentPlan> {
    const zombie = listed.get(name);
    const profile = zombie && (await zombieOf(env, zombie.id).profile());
    // A missing credential must not hide from a reviewer what the agent would be allowed to do.
    const { config = tryParse(files).config, ...findings } = tryParse(files, facts);
    if (!zombie || !profile)
      return { name, action: "create", ...findings, widened: config ? abilitiesOf(config) : [] };

    const known = { name, ...findings, status: profile.status };
    if (isDeepStrictEqual(withUnixLines(files), withUnixLines(profile.files)))
      return { ...known, action: "none", widened: [] };
    return {
      ...known,
      action: "update",
      widened: config ? widenings(profile.config, config) : [],
      replaces: await zombieOf(env, profile.id).version(profile.version),
      deliveries:
        config && since !== undefined
          ? await forecastDeliveries(env, { ...zombie, profile }, config, since)
          : undefined,
    };
  }

  return {
    agents: await pMap(request.agents, planAgent, { concurrency: AGENTS_AT_ONCE }),
    others: directory
      .filter(({ name }) => !Object.hasOwn(request.chains, name))
      .map(({ name, status }) => ({ name, status, chain: installed.chains[name] ?? [] })),
  };
}
