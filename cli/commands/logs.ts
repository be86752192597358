import { fetchEvents } from "../client/events.ts";
import { command } from "../frame/command.ts";
import { usageError } from "../frame/errors.ts";
import { agentArgument, pageFlags, zombieFlag } from "../frame/values.ts";
import { nextPage } from "../output/print.ts";
import { withCommands } from "../output/text.ts";
import { eventLines } from "../views/event.ts";

export default command({
  summary: "Show an agent's recent activity, newest first",
  details: "With --follow it prints oldest first and goes on live; --json then prints one event a line.",
  arguments: { agent: { ...agentArgument, optional: true } },
  flags: {
    zombie: { ...zombieFlag, description: "the agent, as a flag" },
    ...pageFlags(20, 200),
    follow: { alias: "-f", description: "keep printing, until Ctrl-C" },
  },
  examples: [
    "zombiectl logs platform-ops --follow",
    "zombiectl logs platform-ops --json | jq '[.items[].tokens] | add'",
  ],
  async run({ agent, zombie, limit, cursor, follow }, session) {
    const name = agent ?? zombie;
    if (name === undefined || name !== (zombie ?? name)) {
      throw usageError("Name one agent.", "Run `zombiectl logs <agent>`; `zombiectl list` shows them.");
    }
    if (follow && cursor) throw usageError("--follow starts from the newest events.", "Leave out --cursor.");
    const params = await session.agent(name);
    if (follow) {
      const { followAgent } = await import("../views/follow-agent.ts");
      return followAgent(session, params, limit);
    }
    const page = await fetchEvents(session.api, params, { limit, cursor });
    await session.show(page, () => [
      page.items.length === 0 && withCommands(`Nothing yet. Wake it with \`zombiectl steer ${name}\`.`),
      ...page.items.flatMap((event) => eventLines(event, { brief: true })),
      nextPage(page.next_cursor),
    ]);
  },
});
