import type { Options } from "../options.ts";
import { type Agent, Platform } from "../platform.ts";
import { figure, medianAndSpread, printTable, verdict } from "../report.ts";
import { staged } from "../stage.ts";
import { median, millisecondsOf } from "../statistics.ts";
import { node, zombiectl } from "./cli.ts";
import { EVENTS_EACH, seedHistory } from "./seed.ts";

const FEW_AGENTS = 10;
/** "Level", within what repeated runs differ by. */
const LEVEL = 1.1;

type Read = (platform: Platform, agent: Agent) => Promise<unknown>;

const READS: Record<string, Read> = {
  "API: a workspace's events": ({ api, params }) =>
    api.call("GET /v1/workspaces/{workspace_id}/events", { params, query: {} }),
  "API: events of an actor that has none": ({ api, params }) =>
    api.call("GET /v1/workspaces/{workspace_id}/events", { params, query: { actor: "steer:*" } }),
  "API: an agent's events": ({ api }, { params }) =>
    api.call("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events", { params, query: {} }),
  "API: ten agents": ({ api, params }) =>
    api.call("GET /v1/workspaces/{workspace_id}/zombies", { params, query: { limit: FEW_AGENTS } }),
  "API: one agent": ({ api }, { params }) =>
    api.call("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}", { params }),
  "`events <agent>`": (platform, { name }) => zombiectl(platform, "events", name),
  "`list`": (platform) => zombiectl(platform, "list"),
  "`status <agent>`": (platform, { name }) => zombiectl(platform, "status", name),
  "`status`, which prints every agent": (platform) => zombiectl(platform, "status"),
};

/** Times two things in turns, after one untimed turn, and gives the cells that compare the second with the first. */
async function compare(
  works: [() => unknown, () => unknown],
  bounds: number[],
  { quick, rounds }: Options,
): Promise<string[]> {
  const [first, second]: [number[], number[]] = [[], []];
  for (const work of works) await work();
  for (let turn = 0; turn < rounds * (quick ? 1 : 7); turn++) {
    first.push(await millisecondsOf(works[0]));
    second.push(await millisecondsOf(works[1]));
  }
  const ratio = median(second) / median(first);
  const verdicts = bounds.map((bound) => verdict(ratio, "at most", bound));
  return [medianAndSpread(first), medianAndSpread(second), figure(ratio), ...verdicts];
}

function withHistory(
  agents: number,
  use: (platform: Platform, agent: Agent) => Promise<void>,
): Promise<void> {
  return staged(Platform.start, async (platform, services) =>
    use(platform, await seedHistory(platform, services, agents)),
  );
}

export function measureHistory(options: Options): Promise<void> {
  const many = FEW_AGENTS * (options.quick ? 3 : 100);
  const sizes = [FEW_AGENTS, many].map(
    (agents) => `${figure(agents * EVENTS_EACH)} events, ${figure(agents)} agents`,
  );
  return withHistory(FEW_AGENTS, (...small) =>
    withHistory(many, async (...large) => {
      const rows: string[][] = [];
      for (const [label, read] of Object.entries(READS)) {
        rows.push([
          label,
          ...(await compare([() => read(...small), () => read(...large)], [1.5, LEVEL], options)),
        ]);
      }
      printTable(["Reading, ms", ...sizes, "Ratio", "Must reach", "Goal"], rows);
    }),
  );
}

export function measureCliStart(options: Options): Promise<void> {
  return withHistory(FEW_AGENTS, async (platform) => {
    const cells = await compare(
      [() => node(platform, "-e", "0"), () => zombiectl(platform, "list", "--json")],
      [2.5, 1.5],
      options,
    );
    printTable(["`node -e 0`, ms", "`zombiectl list --json`, ms", "Ratio", "Must reach", "Goal"], [cells]);
  });
}
