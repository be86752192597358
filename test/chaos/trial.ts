import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { serveHosts } from "../../cli/local/serve-hosts.ts";
import { readHistory, readReservations, readWallets, searchFiles } from "./books.ts";
import { diceFor } from "./dice.ts";
import { installFleet } from "./fleet.ts";
import { operatorOf, reinstall } from "./operator.ts";
import { addTo, outsideWorld } from "./outside.ts";
import { copyPackage, startCopy } from "./platform.ts";
import { senderOf } from "./sender.ts";
import { unnoticed, verdictOf, withoutOutcome } from "./verdict.ts";

const BINDING_FAULT_SHARE = 0.03;
/** A little under what a run makes, so that there is work in flight at each kill. */
const CALLS_PER_RUN = 3;
const SILENCE_MS = 2500;
/** Past the window in which notices are held back, and past their longest retry. */
const LATER_MS = 61 * 60_000;

/**
 * Resolves after so many calls to the outside, so that a slow machine meets as many faults in mid-run
 * as a fast one: every second time as a write lands, else a moment later. A silence ends the wait too.
 */
async function momentToKill(calls, dice, { life, callsPerLife }) {
  const [count, delayMs] = [dice.between(1, 2 * callsPerLife), dice.between(0, 30)];
  const next = (event) => once(calls, event, { signal: AbortSignal.timeout(SILENCE_MS) });
  try {
    for (let seen = 0; seen < count; seen += 1) await next("call");
    await (life % 2 ? sleep(delayMs) : next("write"));
  } catch (error) {
    if (error.name !== "AbortError") throw error;
  }
}

/** Waits for `isDone`, asking only while the outside is quiet, and gives up after `patienceMs` of that. */
async function waitUntil(calls, patienceMs, isDone) {
  let heardAt = Date.now();
  const hear = () => {
    heardAt = Date.now();
  };
  calls.on("call", hear);
  do await sleep(1000);
  while (Date.now() - heardAt < 900 || (!(await isDone()) && Date.now() - heardAt < patienceMs));
  calls.off("call", hear);
}

/** One whole run in `folder`: install, storm, recovery, and the verdict. */
export async function runTrial(folder, { seed, agents, deliveries, kills, patienceMs, sabotage }, progress) {
  const names = Array.from({ length: agents }, (_, index) => `agent-${index}`);
  const world = outsideWorld(names, diceFor(seed, "outside"));
  const { records, calls, search } = world;
  const hosts = await serveHosts(world.services);
  const onLog = (line) => {
    const [, fault] = /^fault injected: (.+)/.exec(line) ?? [];
    if (fault) addTo(records.faults, fault);
    search("the log", line);
    appendFileSync(`${folder}/log`, `${line}\n`);
  };
  let platform;
  const restart = async (chaos) => {
    await platform?.kill();
    const settings = {
      ...world.settings,
      OPEN_SIGNUP: "true",
      LOG_LEVEL: "info",
      // Fewer places than a tenant has agents.
      TENANT_CONCURRENCY: String(Math.ceil(agents / 4)),
      CHAOS: JSON.stringify({ seed, faultShare: 0, ...chaos }),
    };
    platform = await startCopy(folder, { routes: hosts.routes, settings, onLog });
  };

  try {
    await copyPackage(folder, sabotage);
    await restart();
    const fleet = await installFleet(platform, { names, deliveries, slackToken: world.keys.slack });
    const sender = senderOf(fleet.agents, deliveries, diceFor(seed, "sender"));
    const operator = operatorOf(fleet.agents, diceFor(seed, "operator"), search);
    const { acknowledged } = sender;

    const killDice = diceFor(seed, "kills");
    const callsPerLife = Math.ceil((deliveries * CALLS_PER_RUN) / kills);
    for (let life = 0; life < kills; life += 1) {
      await restart({ seed: `${seed}/${life}`, faultShare: BINDING_FAULT_SHARE });
      const sending = sender.deliver(platform, 1 / kills);
      const busy = Promise.all([sending, operator.meddle(platform), operator.watch(platform)]);
      if (life === kills - 1) await sending;
      await momentToKill(calls, killDice, { life, callsPerLife });
      if (platform.signal.aborted) throw new Error("The platform ended by itself.");
      await platform.kill();
      await busy;
      progress(
        `kill ${life + 1} of ${kills}: ${acknowledged.size} acknowledged, ${records.answered.size} answered`,
      );
    }

    // From here on, nothing wakes an agent but its own alarm.
    await restart();
    await operator.finishChore(platform);
    let history;
    await waitUntil(calls, patienceMs, async () => {
      history = await readHistory(platform, fleet.tenants);
      const open = withoutOutcome(acknowledged, history).length;
      progress(`recovering: ${open} events open`);
      return open === 0;
    });

    world.isCalm = true;
    await restart({ clockAheadMs: LATER_MS });
    // Stored alarms keep real time; an install sets them again.
    for (const agent of fleet.agents) await reinstall(platform, agent);
    let wallets;
    const judge = (reservations) =>
      verdictOf({ records, acknowledged, fleet, history, wallets, reservations });
    await waitUntil(calls, patienceMs, async () => {
      wallets = await readWallets(platform, fleet.tenants);
      const owed = [
        ...judge([])["charges that do not add up"],
        ...(await readReservations(folder, wallets.length)),
      ];
      return owed.length + unnoticed(records, acknowledged, history).length === 0;
    });
    await platform.kill();

    search("history", JSON.stringify([...history.values()]));
    await searchFiles(folder, search);
    const verdict = judge(await readReservations(folder, wallets.length));
    return { verdict, records, history, sender, chores: operator.done };
  } finally {
    await platform?.kill();
    hosts.close();
  }
}
