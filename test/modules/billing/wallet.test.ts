import * as fc from "fast-check";
import { expect, it } from "vitest";
import { Wallet } from "../../../src/billing/wallet.ts";
import { withStorage } from "../with-storage.ts";

const inWallet = (body) => withStorage("SELECT 1", (storage) => body(new Wallet(storage), storage));
const cost = (nanos) => ({ total: nanos, wallet: nanos });
const agentRef = (n) => ({ zombieId: `agent-${n}`, workspaceId: `workspace-${n % 2}` });
const chargeOf = (eventId, tokenCost) => ({
  eventId,
  posture: "platform",
  model: "m",
  periods: [{ at: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, runMs: 0, fee: 0, tokenCost }],
});

const move = fc.record({
  agent: fc.nat(4),
  wanted: fc.integer({ min: 1, max: 2e9 }),
  usedShare: fc.nat(100),
  finishes: fc.boolean(),
  isRepeated: fc.boolean(),
  restarts: fc.boolean(),
});

it("whatever agents ask, spend, repeat or survive, no cap is passed and the charges add up", async () => {
  const play = (moves) =>
    inWallet((first, storage) => {
      let wallet = first;
      wallet.setCaps("workspace-0", { daily: 2e9 });
      const agents = [0, 1, 2, 3, 4].map((n) => ({ ref: agentRef(n), open: 0, ever: 0, unsettled: [] }));
      let revision = 0;
      const report = ({ ref, open, unsettled }, ask) => ({
        ...ref,
        revision: ++revision,
        spent: cost(open),
        charges: unsettled.splice(0),
        ask,
      });
      const spent = (some) => some.reduce((sum, { ever }) => sum + ever, 0);

      for (const { agent: n, wanted, usedShare, finishes, isRepeated, restarts } of moves) {
        const agent = agents[n];
        const asking = report(agent, { least: cost(Math.ceil(wanted / 10)), wanted: cost(wanted) });
        if (isRepeated) wallet.report(asking);
        const grant = wallet.report(asking);
        const used =
          grant.kind === "granted"
            ? Math.floor((Math.min(grant.granted.total, grant.granted.wallet) * usedShare) / 100)
            : 0;
        agent.open += used;
        agent.ever += used;
        if (finishes) {
          agent.unsettled.push(chargeOf(`event-${revision}`, agent.open));
          agent.open = 0;
        }
        if (restarts) wallet = new Wallet(storage);
        expect(spent(agents)).toBeLessThanOrEqual(5e9);
        expect(spent(agents.filter(({ ref }) => ref.workspaceId === "workspace-0"))).toBeLessThanOrEqual(2e9);
      }

      for (const agent of agents) {
        agent.unsettled.push(chargeOf(`last-${agent.ref.zombieId}`, agent.open));
        wallet.report(report({ ...agent, open: 0 }));
      }
      expect(wallet.account().balance).toBe(5e9 - spent(agents));
      expect(wallet.charges.page(1000).reduce((sum, { nanos }) => sum + nanos, 0)).toBe(spent(agents));
      expect(storage.sql.exec("SELECT * FROM leases").toArray()).toEqual([]);
    });
  await fc.assert(fc.asyncProperty(fc.array(move, { maxLength: 40, size: "max" }), play), {
    seed: 11,
    numRuns: 50,
  });
});

it("a late report cannot take back a newer grant", () =>
  inWallet((wallet) => {
    const ask = (n, revision) =>
      wallet.report({
        ...agentRef(n),
        revision,
        spent: cost(0),
        charges: [],
        ask: { least: cost(4e9), wanted: cost(4e9) },
      });
    expect(ask(0, 2).kind).toBe("granted");
    wallet.report({ ...agentRef(0), revision: 1, spent: cost(0), charges: [] });
    expect(ask(1, 1).kind).toBe("busy");
  }));

it("admits only so many agents at once, and the next when one gives up its place", () =>
  inWallet((wallet) => {
    expect([0, 1, 2, 1].map((n) => wallet.admit(agentRef(n), 2).admitted)).toEqual([true, true, false, true]);
    wallet.report({ ...agentRef(0), revision: 1, spent: cost(0), charges: [] });
    expect(wallet.admit(agentRef(2), 2).admitted).toBe(true);
  }));

it("folds its oldest charges into one, which keeps their sum", () =>
  inWallet(({ charges }) => {
    for (let n = 0; n < 2500; n += 1)
      charges.add({ ...chargeOf(`${1e12 + n}-1`, n), ...agentRef(0), nanos: n, recordedAt: n });
    expect([charges.foldOldest(), charges.foldOldest()]).toEqual([999, 999]);
    const left = charges.page(3000);
    expect([left.length, left.reduce((sum, { nanos }) => sum + nanos, 0)]).toEqual([502, (2499 * 2500) / 2]);
  }));
