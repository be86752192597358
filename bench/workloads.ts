import { on, once } from "node:events";
import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { deliver, deliverMany } from "./load.ts";
import type { Services } from "./services.ts";
import { percentile } from "./statistics.ts";
import type { RunningTarget } from "./target.ts";

interface Trial {
  target: RunningTarget;
  services: Services;
  /** Multiplies the number of deliveries. */
  scale: number;
  /** Aborts a trial that takes too long. */
  signal: AbortSignal;
}

export interface Workload {
  agents: number;
  /** The model never replies, so that only intake is at work. */
  stalled: boolean;
  /** Figures by name. Each workload warms its target up first. */
  measure(trial: Trial): Promise<Record<string, number>>;
}

/** Times `work`, and says how busy this process was meanwhile: near 100, it is the bottleneck. */
async function timed<Result>(work: () => Promise<Result>) {
  const [start, loop] = [performance.now(), performance.eventLoopUtilization()];
  const result = await work();
  const seconds = (performance.now() - start) / 1000;
  return { result, seconds, busy: performance.eventLoopUtilization(loop).utilization * 100 };
}

async function measureAcks({ target, scale, signal }: Trial) {
  await deliverMany(target.webhookUrls, Math.ceil(2000 * scale), signal);
  const { result, seconds, busy } = await timed(() =>
    deliverMany(target.webhookUrls, Math.ceil(5000 * scale), signal),
  );
  return { "acks/s": result.length / seconds, "p99 ms": percentile(result, 0.99), "generator busy %": busy };
}

/** Delivers `count` events, and waits until the model has given each its last answer. */
async function runMany({ target, services, signal }: Trial, count: number): Promise<void> {
  const answers = on(services.runs, "answered", { signal });
  await deliverMany(target.webhookUrls, count, signal);
  for (let answered = 0; answered < count; answered++) await answers.next();
  await answers.return?.();
}

/** A figure counts only when the target's own records agree that the runs succeeded. */
async function confirmRuns({ target, signal }: Trial, count: number): Promise<void> {
  while ((await target.completedRuns()) !== count) await sleep(200, undefined, { signal });
}

async function measureRuns(trial: Trial) {
  const [warmUp, count] = [Math.ceil(300 * trial.scale), Math.ceil(1000 * trial.scale)];
  await runMany(trial, warmUp);
  await confirmRuns(trial, warmUp);
  const { seconds, busy } = await timed(() => runMany(trial, count));
  await confirmRuns(trial, warmUp + count);
  return { "runs/s": count / seconds, "generator busy %": busy };
}

async function measureIdle(trial: Trial) {
  const { target, services, scale, signal } = trial;
  const [warmUp, count] = [Math.ceil(100 * scale), Math.ceil(100 * scale)];
  const latencies: number[] = [];
  for (let sample = 0; sample < warmUp + count; sample++) {
    const sent = performance.now();
    await Promise.all([
      once(services.runs, "started", { signal }).then(() => latencies.push(performance.now() - sent)),
      once(services.runs, "answered", { signal }),
      ...target.webhookUrls.map((url) => deliver(url, signal)),
    ]);
    // Lets the run end, so that the next delivery finds the agent idle.
    await sleep(50);
  }
  await confirmRuns(trial, warmUp + count);
  return { "ms to the first model call": percentile(latencies.slice(warmUp), 0.5) };
}

export const WORKLOADS: Record<string, Workload> = {
  acks: { agents: 50, stalled: true, measure: measureAcks },
  "acks-one-agent": { agents: 1, stalled: true, measure: measureAcks },
  runs: { agents: 50, stalled: false, measure: measureRuns },
  idle: { agents: 1, stalled: false, measure: measureIdle },
};
