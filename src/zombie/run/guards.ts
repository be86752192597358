import { actionOf } from "../../agent/gates.ts";
import { keyAt } from "../../agent/permissions.ts";
import { Problem } from "../../errors/problem.ts";
import type { Firewall } from "../../firewall/types.ts";
import { resultTools } from "../../tools/results.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Run } from "./context.ts";
import { passGates } from "./gating.ts";

function checkLimits({ config, calls }: Run, name: string): void {
  const most = config.limits[name];
  if (most === undefined || (calls.get(name) ?? 0) < most) return;
  throw new Problem(
    "UZ-TOOL-006",
    `${name} may be called ${most} ${most === 1 ? "time" : "times"} in a run.`,
    {
      hint: `Raise it under ${keyAt(config, "limits")}.`,
    },
  );
}

/** The model must not do what the platform will not: repeat a write that may have taken effect. */
function checkNotUnknown({ journal }: Run, name: string, args: unknown): void {
  const same = JSON.stringify(args);
  if (
    journal.calls.some(
      (call) => call.status === "unknown" && call.name === name && JSON.stringify(call.args) === same,
    )
  ) {
    throw new Problem("UZ-RUN-006", "This very call was made before, and may have taken effect.", {
      hint: "Do not repeat it. Say in your answer that its outcome is unknown.",
    });
  }
}

export function countCall({ calls }: Pick<Run, "calls">, name: string, change: 1 | -1): void {
  calls.set(name, (calls.get(name) ?? 0) + change);
}

/** Throws unless the call may be made. Counts it, and resolves with the firewall to make it through. */
export async function admitCall(run: Run, key: string, tool: Tool, args: unknown): Promise<Firewall> {
  checkNotUnknown(run, tool.name, args);
  checkLimits(run, tool.name);
  const approved =
    !resultTools.includes(tool) && (await passGates(run, key, actionOf(tool, args), "tool_call"));
  // Reads run side by side, and another may have used up the limit meanwhile.
  checkLimits(run, tool.name);
  countCall(run, tool.name, 1);
  const raw = tool.request?.(args);
  return raw && !approved ? run.access.firewallForRaw(raw) : run.access.firewall;
}
