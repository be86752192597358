import { diagnose } from "../../src/wording/findings.ts";
import { fetchAgent } from "../client/agents.ts";
import { fetchEvents } from "../client/events.ts";
import { command } from "../frame/command.ts";
import { agentArgument, sinceFlag } from "../frame/values.ts";
import { state } from "../output/format.ts";
import { bold, dim } from "../output/text.ts";
import { findingLines } from "../views/findings.ts";

const PAGE_SIZE = 200;
const MOST_EVENTS = 1000;

export default command({
  summary: "Explain why an agent did or did not wake, and what to do",
  arguments: { agent: agentArgument },
  flags: { since: sinceFlag },
  examples: ["zombiectl why platform-ops", "zombiectl why platform-ops --since 7d --json | jq '.findings[]'"],
  async run({ agent, since }, session) {
    const params = await session.agent(agent);
    const [detail, firstPage] = await Promise.all([
      fetchAgent(session.api, params),
      fetchEvents(session.api, params, { since, limit: PAGE_SIZE }),
    ]);
    const events = firstPage.items;
    let cursor = firstPage.next_cursor;
    while (cursor !== null && events.length < MOST_EVENTS) {
      const page = await fetchEvents(session.api, params, { cursor, limit: PAGE_SIZE });
      events.push(...page.items);
      cursor = page.next_cursor;
    }

    const truncated = cursor !== null;
    const findings = diagnose(detail, events, { truncated });
    const { id, name, status } = detail;
    const scope = truncated ? `its last ${MOST_EVENTS} events` : `--since ${since}`;
    await session.show({ zombie_id: id, name, state: status, since, truncated, findings }, () => [
      [bold(name), " is ", state(status), dim(` (${scope})`)],
      ...findings.flatMap((finding) => ["", ...findingLines(finding)]),
    ]);
  },
});
