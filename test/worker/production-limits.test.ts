import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { describe, expect, it, vi } from "vitest";
import { takeBreaches } from "../support/production-limits.ts";
import { travelTo } from "./support/agent.ts";
import { newTenant } from "./support/tenant.ts";

const inObject = (use) =>
  runInDurableObject(env.SHARED_MEMORY.getByName("limits"), (_, { storage }) => use(storage));
const withParameters = (count) => [`SELECT 1 IN (${Array(count).fill("?")})`, ...Array(count).fill(1)];

async function expectBreach(attempt, cause) {
  await expect((async () => attempt())()).rejects.toThrow(cause);
  expect(takeBreaches()).toEqual([expect.stringMatching(cause)]);
}

describe.each([
  [
    "D1",
    (query, ...values) =>
      env.DB.prepare(query)
        .bind(...values)
        .all(),
  ],
  ["a Durable Object", (...statement) => inObject(({ sql }) => sql.exec(...statement).toArray())],
])("in these tests, %s", (_, run) => {
  it.each([
    ["100 bound parameters", withParameters, 100, /too many SQL variables/],
    ["a statement of 100 KB", (bytes) => [`SELECT '${"x".repeat(bytes - 14)}' AS x`], 100_000, /too long/],
    ["a row of 2 MB", (pairs) => ["SELECT length(?)", "é".repeat(pairs)], 1_000_000, /over 2 MB/],
    ["a pattern of 50 bytes", (bytes) => ["SELECT 'x' LIKE ?", "%".repeat(bytes)], 50, /too complex/],
  ])("takes %s and no more", async (_, statementOf, most, cause) => {
    await run(...statementOf(most));
    await expectBreach(() => run(...statementOf(most + 1)), cause);
  });
});

describe("in these tests", () => {
  it("a stored value is at most 2 MB, and a Queue message 128 KB", async () => {
    await expectBreach(() => inObject(({ kv }) => kv.put("big", ["x".repeat(2e6)])), /over 2 MB/);
    await expectBreach(() => env.RUNS.send("x".repeat(128_000)), /over 128 KB/);
  });

  it("KV shows a new key, a change and a deletion only after a minute, and takes one write a second", async () => {
    const changes = [
      [() => env.VAULT.put("lagging", "first"), null, "first"],
      [() => env.VAULT.put("lagging", "second"), "first", "second"],
      [() => env.VAULT.delete("lagging"), "second", null],
    ];
    for (const [change, before, after] of changes) {
      await change();
      expect(await env.VAULT.get("lagging")).toBe(before);
      travelTo(Date.now() + 61_000);
      expect(await env.VAULT.get("lagging")).toBe(after);
    }
    vi.useFakeTimers({ toFake: ["Date"] });
    await env.VAULT.put("hot", "1");
    await expectBreach(() => env.VAULT.put("hot", "2"), /429/);
  });

  it("an alarm may not last long", async () => {
    const agent = await (await newTenant()).install();
    const ringSlowly = (object) => {
      const clock = vi.spyOn(performance, "now").mockReturnValueOnce(performance.now() - 15 * 60_000);
      return object.alarm().finally(() => clock.mockRestore());
    };
    await expectBreach(() => runInDurableObject(env.ZOMBIE.getByName(agent.id), ringSlowly), /alarm/);
  });
});
