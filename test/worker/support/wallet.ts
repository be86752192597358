import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect } from "vitest";
import { until } from "./agent.ts";

export const BILLING = "/v1/tenants/me/billing";
export const inWallet = (tenant, look) =>
  runInDurableObject(env.WALLET.getByName(tenant.tenantId), (_, { storage }) => look(storage));
export const leasesOf = (tenant) =>
  inWallet(tenant, ({ sql }) => sql.exec("SELECT detail FROM leases").toArray());

/** Checks that no lease is left and that the charges add up, and resolves with the balance. */
export async function settledBalance(tenant) {
  await until(async () => (await leasesOf(tenant)).length === 0);
  const { balance_nanos, credited_nanos } = await tenant.ok("GET", BILLING);
  const { items } = await tenant.ok("GET", `${BILLING}/charges?limit=200`);
  expect(items.reduce((sum, charge) => sum + charge.credit_deducted_nanos, 0)).toBe(
    credited_nanos - balance_nanos,
  );
  return balance_nanos;
}
