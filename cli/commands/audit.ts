import { detailsText } from "../../src/wording/audit.ts";
import { command } from "../frame/command.ts";
import { pageFlags } from "../frame/values.ts";
import { localTime, oneLine } from "../output/format.ts";
import { nextPage } from "../output/print.ts";
import { table } from "../output/table.ts";
import { dim, red } from "../output/text.ts";

export default command({
  summary: "List who changed what in the tenant, newest first",
  flags: pageFlags(50, 200),
  examples: ["zombiectl audit", "zombiectl audit --json | jq '.items[] | select(.error_code)'"],
  async run(query, session) {
    const log = await session.api.call("GET /v1/tenants/me/audit", { query });
    await session.show(log, async () => [
      ...(await table(log.items, "Nothing has been changed yet.", {
        when: ({ at }) => localTime(at),
        who: ({ actor, actor_name }) => actor_name ?? actor,
        change: ({ action, error_code }) => [action, error_code ? red(` failed: ${error_code}`) : ""],
        details: ({ details }) => dim(oneLine(detailsText(details), 100)),
      })),
      nextPage(log.next_cursor),
    ]);
  },
});
