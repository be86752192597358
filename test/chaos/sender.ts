import { setTimeout as sleep } from "node:timers/promises";
import { sign } from "@octokit/webhooks-methods";
import pMap from "p-map";
import { send } from "./client.ts";

const DUPLICATED = 0.1;
const CONNECTIONS = 16;

/** GitHub, had it retries: it sends each delivery until that is acknowledged, and some of them twice. */
export function senderOf(agents, count, dice) {
  const jobs = Array.from({ length: count }, (_, job) => ({ job, agent: dice.pick(agents) }));
  const unsent = jobs.flatMap((job) => (dice.chance(DUPLICATED) ? [job, job] : [job]));
  const total = unsent.length;
  /** By job: its agent, and the event ids that the platform gave for it. */
  const acknowledged = new Map();
  let due = [];

  async function isAcknowledged(platform, { job, agent }) {
    const body = JSON.stringify({ ref: `refs/heads/job-${job}`, repository: { full_name: "acme/shop" } });
    const headers = {
      "x-github-event": "push",
      "x-github-delivery": `delivery-${job}`,
      "x-hub-signature-256": await sign(agent.tenant.hookSecret, body),
    };
    const answer = await send(platform, "POST", `/v1/webhooks/${agent.id}/github`, { headers, body }).catch(
      () => undefined,
    );
    if (!answer || answer.status >= 300) return false;
    const eventIds = acknowledged.get(job)?.eventIds ?? new Set();
    acknowledged.set(job, { agent, eventIds: eventIds.add(JSON.parse(answer.text).event_id) });
    return true;
  }

  return {
    total,
    acknowledged,
    /** Takes on `share` more of the deliveries, and sends until all that are due are in or the platform dies. */
    async deliver(platform, share) {
      due.push(...unsent.splice(0, Math.ceil(total * share)));
      while (due.length > 0 && !platform.signal.aborted) {
        const done = await pMap(due, (job) => isAcknowledged(platform, job), { concurrency: CONNECTIONS });
        due = due.filter((_, index) => !done[index]);
        if (due.length > 0) await sleep(200);
      }
    },
  };
}
