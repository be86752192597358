import { explanationOf } from "../../src/wording/findings.ts";
import { fetchEvent } from "../client/events.ts";
import { command } from "../frame/command.ts";
import { agentArgument } from "../frame/values.ts";
import { readText } from "../input/read-text.ts";
import { state } from "../output/format.ts";
import { done, next, print, printJson } from "../output/print.ts";
import { dim, red, yellow } from "../output/text.ts";
import { explanationLines } from "../views/event.ts";
import { runResult, watchRun } from "../views/watch-run.ts";

export default command({
  summary: "Send an agent a test delivery, signed as its sender would",
  details:
    "The platform signs it, so the secret is never shown. The run is real: it calls tools and spends budget. " +
    "A delivery that is rejected or refused exits 1; one that is filtered out or coalesced exits 0.",
  arguments: { agent: agentArgument },
  flags: {
    file: {
      value: "path",
      description: "the JSON payload, or - for stdin",
      required: true,
      completes: "paths",
    },
    event: { value: "name", description: "the event's name, for senders that put it in a header" },
    source: { value: "name", description: "which webhook trigger, when the agent has several" },
    follow: { alias: "-f", description: "watch the run, and exit 1 if it fails" },
  },
  examples: ["zombiectl trigger platform-ops --file payload.json --event workflow_run --follow"],
  async run({ agent, file, event, source, follow }, session) {
    const payload = await readText(file);
    const params = await session.agent(agent);
    const delivery = await session.api.call(
      "POST /v1/workspaces/{workspace_id}/zombies/{zombie_id}/test-deliveries",
      { params, body: { payload, event, source } },
    );
    const { outcome, event_id, http_status } = delivery;
    const answer = dim(` (${delivery.source} would get HTTP ${http_status})`);

    if (outcome === "coalesced" && event_id !== null) {
      const joined = explanationOf(await fetchEvent(session.api, params, event_id));
      return session.show({ ...delivery, ...joined }, () => [
        done("Merged into one run", answer),
        ...explanationLines(joined),
      ]);
    }
    if (outcome !== "accepted" || event_id === null) {
      const hasFailed = http_status >= 400 || outcome === "rejected" || outcome === "refused";
      process.exitCode = hasFailed ? 1 : 0;
      return session.show(delivery, () => [
        [hasFailed ? red("✗") : yellow("!"), " It started no run: ", state(outcome), answer],
        ...explanationLines(delivery),
      ]);
    }
    const accepted = done(`Accepted as event ${event_id}`, answer);
    if (!follow) {
      return session.show(delivery, () => [accepted, next(`\`zombiectl events ${agent} ${event_id}\``)]);
    }
    if (!session.json) print(accepted);
    const run = await watchRun(session, params, event_id);
    if (session.json) printJson({ ...delivery, run: runResult(run) });
    process.exitCode = run.status === "processed" ? 0 : 1;
  },
});
