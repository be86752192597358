import type { Env } from "../platform/env.ts";

/** Take a new stub for each call: one that has thrown stays broken. */
export function walletOf(env: Env, tenantId: string): ReturnType<Env["WALLET"]["get"]> {
  return env.WALLET.getByName(tenantId);
}
