// npm run bench -- [workload]... [--rounds 3] [--scale 1]
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { print, printNote } from "../cli/output/print.ts";
import { columns } from "../cli/output/table.ts";
import { BODY, CONNECTIONS, WEBHOOK_SECRET } from "./load.ts";
import { startServices } from "./services.ts";
import { medianAndSpread } from "./statistics.ts";
import type { Target } from "./target.ts";
import { zombieEdge } from "./targets/zombie-edge.ts";
import { WORKLOADS, type Workload } from "./workloads.ts";

const TARGETS: Target[] = [zombieEdge];
const TRIAL_LIMIT_MS = 180_000;

/** One workload on one newly started target. */
async function runTrial(subject: Target, { agents, stalled, measure }: Workload, scale: number) {
  const folder = mkdtempSync(join(tmpdir(), "zombie-edge-bench-"));
  const services = await startServices({ stalled });
  const target = await subject.start({
    agents,
    folder,
    webhookSecret: WEBHOOK_SECRET,
    servicesOrigin: services.origin,
  });
  try {
    return await measure({ target, services, scale, signal: AbortSignal.timeout(TRIAL_LIMIT_MS) });
  } finally {
    await target.stop();
    services.close();
    rmSync(folder, { recursive: true });
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "3" }, scale: { type: "string", default: "1" } },
});
const [rounds, scale] = [Number(values.rounds), Number(values.scale)];
if (!(Number.isInteger(rounds) && rounds > 0 && scale > 0) || positionals.some((name) => !WORKLOADS[name])) {
  printNote(`Usage: npm run bench -- [${Object.keys(WORKLOADS).join("|")}]... [--rounds 3] [--scale 1]`);
  process.exit(2);
}
const chosen = Object.entries(WORKLOADS).filter(
  ([name]) => positionals.length === 0 || positionals.includes(name),
);

// Targets take turns within each round, so that a busy spell on the machine falls on all of them.
const samples: { measure: string; target: Target; value: number }[] = [];
for (let round = 1; round <= rounds; round++) {
  for (const [name, workload] of chosen) {
    for (const target of TARGETS) {
      printNote(`Round ${round} of ${rounds}: ${name} on ${target.name}`);
      for (const [figure, value] of Object.entries(await runTrial(target, workload, scale))) {
        samples.push({ measure: `${name}: ${figure}`, target, value });
      }
    }
  }
}

const rows = [...Map.groupBy(samples, ({ measure }) => measure)].map(([measure, taken]) => [
  measure,
  ...TARGETS.map((target) =>
    medianAndSpread(taken.filter((each) => each.target === target).map(({ value }) => value)),
  ),
]);
print(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}, on loopback.`,
  `Signed bodies of ${BODY.length} bytes over ${CONNECTIONS} connections. Median (least to most) of ${rounds}.`,
  "",
  ...(await columns([["", ...TARGETS.map(({ name }) => name)], ...rows])),
);
