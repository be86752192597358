import type { Options } from "../options.ts";
import { type Agent, Platform } from "../platform.ts";
import { figure, medianAndSpread, verdict } from "../report.ts";
import { staged } from "../stage.ts";
import { median, millisecondsOf } from "../statistics.ts";
import { type Shape, seedHistory } from "./seed.ts";

/** "Level", within what repeated runs differ by. */
export const LEVEL = 1.1;

/** Times two things in turns, after one untimed turn, and gives the cells that compare the second with the first. */
export async function compare(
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

export function withHistory(
  shape: Shape,
  use: (platform: Platform, agent: Agent) => Promise<void>,
): Promise<void> {
  return staged(Platform.start, async (platform, services) =>
    use(platform, await seedHistory(platform, services, shape)),
  );
}
