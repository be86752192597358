/** A check that began longer ago than this is too old to rely on, and its request may have been cancelled. */
const MAX_SHARED_AGE_MS = 500;
const POLL_MS = 10;

interface Check {
  startedAt: number;
  outcome?: "passed" | "failed";
}

/** This isolate's checks that are under way. */
const running = new Map<string, Check>();

/** Polls, since on Cloudflare one request must not await another's promise. */
async function passesInTime(check: Check): Promise<boolean> {
  while (Date.now() - check.startedAt < MAX_SHARED_AGE_MS) {
    if (check.outcome) return check.outcome === "passed";
    await scheduler.wait(POLL_MS);
  }
  return false;
}

/**
 * Runs `verify`, unless another request is running one with the same key and that passes. A frame reaches all
 * of an agent's streams at once, and each would otherwise ask D1 the same question.
 * Resolves with the time at which the check that passed began.
 */
export async function sharedCheck(key: string, verify: () => Promise<unknown>): Promise<number> {
  const other = running.get(key);
  if (other && (await passesInTime(other))) return other.startedAt;

  const check: Check = { startedAt: Date.now() };
  running.set(key, check);
  try {
    await verify();
    check.outcome = "passed";
    return check.startedAt;
  } finally {
    check.outcome ??= "failed";
    if (running.get(key) === check) running.delete(key);
  }
}
