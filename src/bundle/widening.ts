import { formatDollars } from "../billing/money.ts";
import type { AgentConfig, GateRule } from "./config.ts";

function added(what: string, before: string[], after: string[]): string[] {
  return after.filter((item) => !before.includes(item)).map((item) => `${what} ${item}`);
}

/** An absent bound is no bound. */
function raised(
  what: string,
  before: number | undefined,
  after: number | undefined,
  show: (value: number) => string,
): string[] {
  if (before === undefined || (after ?? Infinity) <= before) return [];
  return [`${what} from ${show(before)} to ${after === undefined ? "no limit" : show(after)}`];
}

function mcpTools({ mcp }: AgentConfig): string[] {
  return mcp.flatMap(({ name, url, tools = ["*"] }) => tools.map((tool) => `${name}.${tool} at ${url}`));
}

function gate({ tool, action, condition, behavior }: GateRule): string {
  return `${behavior} on ${tool} ${action}${condition ? ` if ${condition}` : ""}`;
}

/** Each way in which `after` lets an agent do or spend more than `before` did, in plain words. */
export function widenings(before: AgentConfig, after: AgentConfig): string[] {
  const anomalies = ({ gates }: AgentConfig): string[] =>
    gates.anomalyRules.map(({ count, windowMs }) => `${count} in ${windowMs / 1000} s`);
  return [
    ...added("new host", before.allowedHosts, after.allowedHosts),
    ...added("new credential", before.credentials, after.credentials),
    ...(after.provider && after.provider !== before.provider
      ? [`new model credential ${after.provider}`]
      : []),
    ...added("new tool", [...before.tools, ...mcpTools(before)], [...after.tools, ...mcpTools(after)]),
    ...added("new skill", before.skills, after.skills),
    ...added("new chain target", before.chain, after.chain),
    ...(["daily", "monthly", "run"] as const).flatMap((cap) =>
      raised(`${cap} budget`, before.budget[cap], after.budget[cap], formatDollars),
    ),
    ...Object.entries(before.limits).flatMap(([name, most]) =>
      raised(`limit on ${name}`, most, after.limits[name], String),
    ),
    ...added("gate removed:", after.gates.rules.map(gate), before.gates.rules.map(gate)),
    ...added("anomaly rule removed:", anomalies(after), anomalies(before)),
    ...added("new approver", before.gates.slack?.approvers ?? [], after.gates.slack?.approvers ?? []),
    ...(before.checksEvidence && !after.checksEvidence ? ["evidence is no longer checked"] : []),
  ];
}
