import { sweepAccounts } from "../accounts/sweep.ts";
import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { sweepVault } from "../vault/credentials.ts";
import { tellAgents } from "./changes.ts";
import { sweepDeleted } from "./removal.ts";

/** The cron job: finishes whatever a request began and could not complete. One failure stops no other job. */
export async function sweep(env: Env, now: number): Promise<void> {
  const jobs = [tellAgents(env), sweepVault(env, now), sweepDeleted(env, now), sweepAccounts(env, now)];
  await Promise.all(jobs.map((job) => job.catch((error) => logError("sweep_failed", error))));
}
