import { type Period, totalOf } from "../../billing/cost.ts";
import { keyAt } from "../../bundle/key-at.ts";
import { isProblem, Problem } from "../../errors/problem.ts";
import { logError } from "../../platform/log.ts";
import type { RunControl } from "../dispatch/dispatcher.ts";
import { failed, type InboxEvent, type Outcome } from "../events/event.ts";
import { kindOf } from "../events/origin.ts";
import { joinLate, tellOfWait } from "../incidents/of-run.ts";
import { OWN_WORK } from "../intake/not-run.ts";
import { beginRun } from "./begin.ts";
import { conclude } from "./conclude.ts";
import { type Run, type RunParts, SetAside } from "./context.ts";
import { converse } from "./converse.ts";
import { passEventGates } from "./gating.ts";
import { isOwnWork } from "./own-work.ts";

export { loadAhead } from "./load-ahead.ts";

/** Time spent parked, waiting or down does not count towards the timeout, and a retry starts it again. */
function startTimeout({ config, journal, controller }: Run): ReturnType<typeof setTimeout> {
  const expire = (): void => {
    const hint = `Tighten SKILL.md, or raise ${keyAt(config, "timeout")}.`;
    controller.abort(
      new Problem("UZ-ZMB-002", `The run took longer than ${config.timeoutMs / 1000} s.`, { hint }),
    );
  };
  return setTimeout(expire, Math.max(0, config.timeoutMs - totalOf(journal.unbilledPeriods, "runMs")));
}

async function carryOut(run: Run): Promise<Outcome> {
  if (!run.journal.entries.some(({ kind }) => kind === "model")) {
    if (run.event.envelope.type === "webhook" && (await isOwnWork(run))) return OWN_WORK;
    // A scheduled run joins only once its `only_if` has found something.
    const withoutModel = kindOf(run.event) === "cron" ? undefined : joinLate(run);
    if (withoutModel) return withoutModel;
    await passEventGates(run);
  }
  const result = await converse(run);
  run.controller.signal.throwIfAborted();
  return "status" in result ? result : conclude(run, result);
}

function setAside(run: Run, { until }: SetAside): void {
  const { parts, event, journal, budget, models } = run;
  const { events, outages, approvals } = parts;
  parts.journals.putAway(journal);
  if (until === "provider is back") {
    // Without an outage, another run's probe has just succeeded, and this run is started again as it is.
    const waiting = outages.waitingFor(models.map(({ key }) => key));
    if (waiting) events.wait(event, waiting);
    tellOfWait(run);
    return;
  }
  const period = budget.lastPeriod();
  journal.put(`pause:${journal.length}`, { kind: "pause", period }, budget.costOf(period));
  if (until !== "approved") return;
  events.park(event);
  // The decision may have come before the run had stopped.
  if (approvals.pendingOf(event.seq).length === 0) events.resume(event);
}

function failureFor({ profile }: RunParts, event: InboxEvent, reason: unknown): Outcome {
  if (isProblem(reason)) return failed(reason);
  if (reason instanceof SetAside) return failed(new Problem("UZ-RUN-001", "The agent was killed."));
  logError("run_crashed", reason, { zombie_id: profile.id, event_id: event.id });
  const hint = "Look up the event id in the deployment's logs.";
  return failed(new Problem("UZ-INTERNAL-002", "The run failed unexpectedly.", { hint }));
}

/** The time after the last model call joins that call's period. A run for which no model did any work is free. */
function periodsOf({ journal, budget }: Run): Period[] {
  const periods = journal.unbilledPeriods;
  const last = periods.at(-1);
  if (!last || periods.every(({ inputTokens, fee }) => inputTokens + fee === 0)) return [];
  const { runMs, fee } = budget.lastPeriod();
  return periods.with(-1, { ...last, runMs: last.runMs + runMs, fee: last.fee + fee });
}

/** Takes one event to its outcome, or to a point from which it will go on later. */
export async function runEvent(parts: RunParts, event: InboxEvent, control: RunControl): Promise<void> {
  const { signal } = control.controller;
  let run: Run | undefined;
  let timeout: ReturnType<typeof setTimeout> | undefined;
  let outcome: Outcome;
  try {
    run = await beginRun(parts, event, control);
    timeout = startTimeout(run);
    outcome = await carryOut(run);
  } catch (error) {
    const reason = signal.aborted ? signal.reason : error;
    if (run && reason instanceof SetAside && parts.profile.current.status !== "killed")
      return setAside(run, reason);
    outcome = failureFor(parts, event, reason);
  } finally {
    clearTimeout(timeout);
  }
  parts.events.finish(event, outcome, run && { journal: run.journal, periods: periodsOf(run) });
}
