import { figure, medianAndSpread, printTable, verdict } from "../report.ts";
import { median } from "../statistics.ts";
import type { Target } from "../targets/target.ts";
import { zombieEdge } from "../targets/zombie-edge.ts";
import type { Figures, Workload } from "./workloads.ts";

const GOAL = 2;

export interface Sample extends Figures {
  /** The share of the time that the load generator and the mocks were at work. Near 100, they are the bottleneck. */
  busy: number;
  asked: "streamed" | "unstreamed" | "both";
}

export interface Result extends Sample {
  workload: Workload;
  target: Target;
}

function figureRows(workload: Workload, byTarget: Result[][]): string[][] {
  const row = (label: string, cell: (results: Result[]) => string) => [label, ...byTarget.map(cell)];
  const forms = (results: Result[]) => [...new Set(results.map(({ asked }) => asked))].join("; ");
  const spread = (pick: (result: Result) => number) => (results: Result[]) =>
    medianAndSpread(results.map(pick));
  return [
    row(
      `**${workload.label}**`,
      spread(({ value }) => value),
    ),
    ...(workload.p99
      ? [
          row(
            `p99, ${workload.p99}`,
            spread(({ p99 }) => Number(p99)),
          ),
        ]
      : []),
    ...(workload.modelMs < Infinity ? [row("replies asked for", forms)] : []),
    row("generator busy %", (results) => figure(Math.round(median(results.map(({ busy }) => busy))))),
  ];
}

function ratioRows({ label, better, floors, goal }: Workload, results: Result[]): string[][] {
  const medianOf = (target: Target) =>
    median(results.filter((result) => result.target === target).map(({ value }) => value));
  const ours = medianOf(zombieEdge);
  if (goal) return [[label, "the model alone", figure(ours), "", verdict(ours, "at most", goal)]];
  const peers = new Set(results.map(({ target }) => target).filter((target) => target !== zombieEdge));
  return [...peers].map((peer) => {
    const ratio = better === "higher" ? ours / medianOf(peer) : medianOf(peer) / ours;
    const bounds = [floors?.[peer.name], GOAL].map((bound) => verdict(ratio, "at least", bound));
    return [label, peer.name, figure(ratio), ...bounds];
  });
}

export function printResults(results: Result[], targets: Target[]): void {
  const byWorkload = [...Map.groupBy(results, ({ workload }) => workload)];
  printTable(
    ["Measure", ...targets.map(({ name }) => name)],
    byWorkload.flatMap(([workload, taken]) =>
      figureRows(
        workload,
        targets.map((target) => taken.filter((result) => result.target === target)),
      ),
    ),
  );
  if (!targets.includes(zombieEdge)) return;
  const ratios = byWorkload.flatMap(([workload, taken]) => ratioRows(workload, taken));
  if (ratios.length > 0) printTable(["Measure", "Against", "Ratio", "Must reach", "Goal"], ratios);
}
