// `npm run bench -- --help` lists the options, and docs/performance.md gives the method.
import { availableParallelism, cpus } from "node:os";
import { print } from "../cli/output/print.ts";
import { CONNECTIONS, FAILED_RUN } from "./load.ts";
import { chosen, readOptions } from "./options.ts";
import { race } from "./race/race.ts";
import { WORKLOADS } from "./race/workloads.ts";
import { TARGETS } from "./targets/index.ts";
import type { Target } from "./targets/target.ts";

const options = readOptions({ Targets: TARGETS.map(({ name }) => name), Measures: Object.keys(WORKLOADS) });
const named = TARGETS.map((target): [string, Target] => [target.name, target]);
const targets = chosen(named, options, options.profile ? named.slice(0, 1) : named).map(
  ([, target]) => target,
);

print(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}, on loopback.`,
  `Signed bodies of ${FAILED_RUN.body.length} bytes over ${CONNECTIONS} connections. Median (least to most) of ${options.rounds}.`,
  "",
);
await race(chosen(Object.entries(WORKLOADS), options), targets, options);
