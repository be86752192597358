import { formatDollars } from "../../src/billing/money.ts";
import type { AgentConfig, Trigger } from "../../src/bundle/config.ts";
import { readBundle } from "../bundles/read.ts";
import { command } from "../frame/command.ts";
import { issueLines } from "../frame/report-error.ts";
import { done } from "../output/print.ts";
import { fields } from "../output/table.ts";
import { bold, yellow } from "../output/text.ts";

export default command({
  summary: "Check an agent's two files, without a server",
  details: "It exits 2 and lists every fault. Whether the credentials exist is checked by `install`.",
  arguments: {
    path: {
      description: "the agent's folder (default: the current one)",
      optional: true,
      completes: "paths",
    },
  },
  examples: ["zombiectl validate", "zombiectl validate ./platform-ops --json"],
  async run({ path = "." }, session) {
    const { config, warnings } = await readBundle(path);
    const { name, triggers, tools, skills, credentials, allowedHosts, budget } = config;
    const facts = {
      name,
      triggers: triggers.map(triggerName),
      tools,
      skills,
      credentials,
      hosts: allowedHosts,
    };
    await session.show({ valid: true, ...facts, warnings }, async () => [
      done(bold(name), " is valid."),
      ...(await fields({
        "  Wakes on": facts.triggers.join(", "),
        "  May use": [...skills, ...tools].join(", "),
        "  May reach": allowedHosts.join(", "),
        "  Credentials": credentials.join(", "),
        "  Budget": capsOf(budget),
      })),
      ...warnings.flatMap((issue) => issueLines(yellow("!"), issue)),
    ]);
  },
});

function capsOf({ run, daily, monthly }: AgentConfig["budget"]): string {
  return Object.entries({ "a run": run, "in 24 hours": daily, "a month": monthly })
    .flatMap(([span, cap]) => (cap ? `${formatDollars(cap)} ${span}` : []))
    .join(", ");
}

function triggerName(trigger: Trigger): string {
  if (trigger.type === "webhook") return `webhook:${trigger.source}`;
  return trigger.type === "cron" ? `cron:${trigger.schedule}` : "steer";
}
