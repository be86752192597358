import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { SourceMap } from "node:module";
import { basename } from "node:path";
import { packagePath, readPackageFile } from "../../cli/local/package-files.ts";
import { figure, printTable } from "../report.ts";
import type { Inspector } from "./inspector.ts";

const INTERVAL_MICROSECONDS = 500;
const OUTSIDE = "(idle, or outside this isolate)";
const SHOWN = 30;

type Frame = Profiler.ProfileNode["callFrame"];

const maps = new Map<string, SourceMap | undefined>();

/** The source file of a function of the built Worker, and undefined for one of the runtime's. */
function sourceOf({ url, lineNumber, columnNumber }: Frame): string | undefined {
  if (!maps.has(url)) {
    const path = `dist/worker/${basename(url)}.map`;
    maps.set(
      url,
      existsSync(packagePath(path)) ? new SourceMap(JSON.parse(readPackageFile(path))) : undefined,
    );
  }
  const entry = maps.get(url)?.findEntry(lineNumber, columnNumber);
  if (!entry) return undefined;
  return "originalSource" in entry && entry.originalSource
    ? entry.originalSource.replace(/.*node_modules\/|^(\.\.\/)+/, "")
    : "(bundler)";
}

/** Each sample's stack, innermost first. No sample is taken outside the isolate, so a long gap is time spent there. */
function weighSamples({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile) {
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((id) => [id, node] as const)));
  const stackOf = (node: Profiler.ProfileNode): Frame[] => {
    const parent = parents.get(node.id);
    return parent ? [node.callFrame, ...stackOf(parent)] : [];
  };
  const stacks = new Map(nodes.map((node) => [node.id, stackOf(node)]));
  return samples.map((id, index) => ({
    stack: stacks.get(id) ?? [],
    microseconds: Math.min(timeDeltas[index] ?? 0, 1.5 * INTERVAL_MICROSECONDS),
  }));
}

function summarise(name: string, profile: Profiler.Profile): void {
  const samples = weighSamples(profile);
  const wall = profile.endTime - profile.startTime;
  const isOurs = (frame: Frame): boolean => sourceOf(frame) !== undefined;
  const fileOf = (frame: Frame): string => sourceOf(frame) ?? "(runtime)";
  const nameOf = (frame: Frame): string => `${frame.functionName || "(anonymous)"} ${fileOf(frame)}`;

  function printShares(heading: string, labelsOf: (top: Frame, stack: Frame[]) => string[]): void {
    const totals = new Map([[OUTSIDE, wall]]);
    const add = (label: string, time: number) => totals.set(label, (totals.get(label) ?? 0) + time);
    for (const { stack, microseconds } of samples) {
      if (!stack[0] || stack[0].functionName === "(idle)") continue;
      add(OUTSIDE, -microseconds);
      for (const label of new Set(labelsOf(stack[0], stack))) add(label, microseconds);
    }
    const rows = [...totals].sort(([, a], [, b]) => b - a).slice(0, SHOWN);
    printTable(
      [`${name}: ${heading}`, "ms", "% of wall time"],
      rows.map(([label, time]) => [label, figure(time / 1000), figure((100 * time) / wall)]),
    );
  }

  printShares("where", (top) => {
    if (isOurs(top)) return [/^(src|workers)\//.test(fileOf(top)) ? "our JavaScript" : "libraries"];
    return [top.functionName.startsWith("(") ? top.functionName : "the runtime's functions"];
  });
  printShares("self time by function", (top, stack) => {
    const caller = stack.find(isOurs);
    return [caller && caller !== top ? `${top.functionName} (runtime), from ${nameOf(caller)}` : nameOf(top)];
  });
  printShares("self time by file, with its calls to the runtime", (top, stack) => [
    fileOf(stack.find(isOurs) ?? top),
  ]);
  printShares("total time by function", (_, stack) => stack.filter(isOurs).map(nameOf));
}

/** Samples the Worker's CPU during `work`, saves the profile for DevTools, and prints a summary. */
export async function profiled<Result>(
  name: string,
  inspector: Inspector,
  work: () => Promise<Result>,
): Promise<Result> {
  await inspector.call("Profiler.enable");
  await inspector.call("Profiler.setSamplingInterval", { interval: INTERVAL_MICROSECONDS });
  await inspector.call("Profiler.start");
  const result = await work();
  const { profile } = await inspector.call<Profiler.StopReturnType>("Profiler.stop");
  const path = `dist/profiles/${name}.cpuprofile`;
  mkdirSync(packagePath("dist/profiles"), { recursive: true });
  writeFileSync(packagePath(path), JSON.stringify(profile));
  summarise(name, profile);
  console.error(`Saved ${path}.`);
  return result;
}
