import { addTo } from "./outside.ts";

const total = (counts) => counts.values().reduce((sum, count) => sum + count, 0);
const listed = (counts) =>
  [...counts]
    .sort()
    .map(([name, count]) => `${count} ${name}`)
    .join(", ");

/** What a trial did, and its verdict with the first instances of each breach. */
export function reportOf({ verdict, records, history, sender, chores }) {
  const outcomes = new Map();
  for (const { eventIds } of sender.acknowledged.values()) {
    const row = history.get([...eventIds][0]);
    addTo(outcomes, row?.failure_label ?? row?.status ?? "missing");
  }
  const faults = new Map();
  for (const [name, count] of records.faults) addTo(faults, name.split(":")[0], count);
  return [
    `Deliveries  ${sender.total}, of ${sender.acknowledged.size} events`,
    `Faults      ${total(faults)}: ${listed(faults)}`,
    `Changes     ${listed(chores)}`,
    `Outcomes    ${listed(outcomes)}`,
    `Outside     ${total(records.writes)} writes, ${records.notices.size} notices, $${(total(records.billed) / 1e9).toFixed(2)} billed`,
    ...Object.entries(verdict).flatMap(([breach, instances]) => [
      `${instances.length > 0 ? "✗" : "✓"} ${instances.length} ${breach}`,
      ...instances.slice(0, 3).map((instance) => `    ${instance}`),
    ]),
  ].join("\n");
}
