const sum = (items, amountOf) => items.reduce((total, item) => total + amountOf(item), 0);

/** The acknowledged jobs, each with the row of history that its acknowledgement named. */
function jobsOf(acknowledged, history) {
  return Array.from(acknowledged, ([job, { agent, eventIds }]) => ({
    job,
    agent,
    eventIds,
    row: history.get([...eventIds][0]),
  }));
}

export function withoutOutcome(acknowledged, history) {
  const isOver = (row) =>
    row?.status === "processed" || (row?.status === "agent_error" && row.cause && row.next_step);
  return jobsOf(acknowledged, history).filter(({ row }) => !isOver(row));
}

/** A notice may stand for several failures, so they are counted by agent. */
export function unnoticed({ notices }, acknowledged, history) {
  const failed = jobsOf(acknowledged, history).filter(({ row }) => row?.error);
  const told = [...notices.values()].filter(({ error }) => error.code !== "UZ-RUN-007");
  return [...Map.groupBy(failed, ({ agent }) => agent.name)].flatMap(([name, jobs]) =>
    jobs.slice(sum(told, ({ agent, count }) => (agent === name ? count : 0))),
  );
}

function capsPassed({ billed }, { agents, tenants }, history) {
  const rows = [...history.values()];
  const payers = [
    ...agents.map((agent) => [agent.name, agent.dailyDollars, [agent]]),
    ...tenants.map((tenant) => [
      tenant.tenantId,
      tenant.capDollars,
      agents.filter((a) => a.tenant === tenant),
    ]),
  ];
  return payers.flatMap(([name, dollars = Infinity, members]) => {
    const byProvider = sum(members, (agent) => billed.get(agent.name) ?? 0);
    const byPlatform = sum(rows, (row) =>
      members.some(({ id }) => id === row.zombie_id) ? row.cost_nanos : 0,
    );
    const isPassed = Math.max(byProvider, byPlatform) > Math.round(dollars * 1e9);
    return isPassed ? [`${name}: cap $${dollars}, billed ${byProvider}, booked ${byPlatform}`] : [];
  });
}

function wrongCharges({ billed }, { agents }, history, wallets) {
  const nanosOf = (charge) => charge?.credit_deducted_nanos ?? 0;
  const charges = wallets.flatMap((wallet) => wallet.charges);
  const byEvent = new Map(charges.map((charge) => [charge.event_id, charge]));
  const chargedTo = (id) => sum(charges, (charge) => (charge.zombie_id === id ? nanosOf(charge) : 0));
  return [
    ...wallets
      .filter((wallet) => sum(wallet.charges, nanosOf) !== wallet.credited_nanos - wallet.balance_nanos)
      .map(({ tenant_id }) => `the charges of ${tenant_id} are not its wallet's change`),
    ...[...history.values()]
      .filter((row) => row.cost_nanos !== nanosOf(byEvent.get(row.event_id)))
      .map(({ event_id }) => `${event_id} was not charged what it cost`),
    ...agents
      .filter(({ id, name }) => chargedTo(id) < billed.get(name))
      .map(({ name }) => `${name} was charged less than the provider billed`),
  ];
}

/** A write's step says `ok` only if it took effect, and if it did, never that it did not. */
function isMisreported(row, effects) {
  const isWrite = ({ name, arguments: args }) => name === "slack.post_message" || args.method === "POST";
  const statuses = row.trail.filter(isWrite).map(({ status }) => status);
  if (statuses.includes("ok")) return effects === 0;
  return effects > 0 && !(row.error && statuses.some((status) => ["unknown", "pending"].includes(status)));
}

/**
 * Each kind of breach, with its instances. What happened is taken from the sender's and the stand-ins'
 * records; the platform's history and wallets are only claims, which are checked against those.
 */
export function verdictOf({ records, acknowledged, fleet, history, wallets, reservations }) {
  const jobs = jobsOf(acknowledged, history);
  const named = (list) =>
    list.map(({ job, agent, eventIds }) => `job ${job} of ${agent.name}, ${[...eventIds]}`);
  const eventsOf = ({ job, eventIds }) => eventIds.union(records.ranAs.get(job) ?? new Set());
  const effectsOf = (job) => records.writes.get(job) ?? 0;
  return {
    "acknowledged events lost": named(
      jobs.filter(({ job, row }) => !records.answered.has(job) && !row?.error),
    ),
    "deliveries run twice": named(jobs.filter((job) => eventsOf(job).size > 1)),
    "caps passed": capsPassed(records, fleet, history),
    "charges that do not add up": wrongCharges(records, fleet, history, wallets),
    "reservations left behind": reservations,
    "secrets seen": Array.from(records.leaks, ([place, times]) => `${place}, ${times} times`),
    "writes repeated": named(jobs.filter(({ job }) => effectsOf(job) > 1)),
    "writes misreported": named(jobs.filter(({ job, row }) => row && isMisreported(row, effectsOf(job)))),
    "events without an outcome": named(withoutOutcome(acknowledged, history)),
    "failures without a notice": named(unnoticed(records, acknowledged, history)),
  };
}
