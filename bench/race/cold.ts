import { FAILED_RUN, post } from "../load.ts";
import { median } from "../statistics.ts";
import type { Workerd } from "../workerd/start.ts";
import type { Trial } from "./trial.ts";

/** A start varies by several milliseconds, and the figure is a difference of two, so it takes many. */
const STARTS_PER_SECOND = 7.5;

async function emptyStartMs(workerd: Workerd): Promise<number> {
  const empty = await workerd.startEmptyTwin();
  try {
    const status = await post(new URL(empty.origin), FAILED_RUN, crypto.randomUUID());
    if (status !== 200) throw new Error(`The empty Worker answered ${status}.`);
    return performance.now() - empty.spawnedAt;
  } finally {
    await empty.miniflare.dispose();
  }
}

/** From the start of a fresh process to a moment of its first delivery, less the time that an empty Worker takes to answer. */
export async function coldStartMs(
  trial: Trial,
  seconds: number,
  until: "ackAt" | "modelCallAt",
): Promise<number> {
  const { workerd } = trial.target;
  if (!workerd) throw new Error("Only a Worker has a cold start.");
  const [own, empty]: [number[], number[]] = [[], []];
  while (own.length < seconds * STARTS_PER_SECOND) {
    // The last run must be on record, or the fresh process would take it up again.
    await trial.confirm();
    empty.push(await emptyStartMs(workerd));
    await workerd.restart();
    own.push((await trial.sendOne())[until] - workerd.spawnedAt);
  }
  return median(own) - median(empty);
}
