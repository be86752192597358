const realNow = Date.now;
const QUIET_MS = 300;

let skew = 0;
let lastActivity = 0;
Date.now = () => realNow() + skew;

/** Pending alarms by object id. They ring only in `passTime`, so that a month takes a moment. */
export const alarms = new Map<string, { at: number; binding: string }>();

export function noteActivity(): void {
  lastActivity = realNow();
}

async function untilQuiet(): Promise<void> {
  do await scheduler.wait(QUIET_MS);
  while (realNow() - lastActivity < QUIET_MS);
}

/** Moves the Worker's clock on, stopping at each alarm to ring it. */
export async function passTime(
  ms: number,
  ring: (binding: string, id: string) => Promise<void>,
): Promise<void> {
  await untilQuiet();
  const end = Date.now() + ms;
  for (;;) {
    const [next] = [...alarms].sort(([, a], [, b]) => a.at - b.at);
    if (!next || next[1].at > end) break;
    const [id, { at, binding }] = next;
    alarms.delete(id);
    skew += Math.max(0, at - Date.now());
    await ring(binding, id);
    await untilQuiet();
  }
  skew += Math.max(0, end - Date.now());
}
