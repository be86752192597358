import { setTimeout as sleep } from "node:timers/promises";
import type { Inspector } from "./inspector.ts";

const EVERY_MS = 25;

interface HeapUsage {
  usedSize: number;
  /** Array buffers and external strings. */
  backingStorageSize?: number;
}

/** The most that the isolate held during `work`, in MB. It includes garbage, and can miss a brief peak. */
export async function peakHeapDuring(inspector: Inspector, work: () => Promise<unknown>): Promise<number> {
  let [peak, isWorking] = [0, true];
  async function sample(): Promise<void> {
    const { usedSize, backingStorageSize = 0 } = await inspector.call<HeapUsage>("Runtime.getHeapUsage");
    peak = Math.max(peak, usedSize + backingStorageSize);
  }
  async function keepSampling(): Promise<void> {
    for (await sleep(EVERY_MS); isWorking; await sleep(EVERY_MS)) await sample();
    await sample();
  }
  const working = work().finally(() => {
    isWorking = false;
  });
  await Promise.all([working, keepSampling()]);
  return peak / 1e6;
}
