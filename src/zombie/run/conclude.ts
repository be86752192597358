import type { LoopResult } from "../../agent/loop.ts";
import { costOfCharge } from "../../billing/cost.ts";
import { ANSWER_CALL } from "../../bundle/config.ts";
import { keyAt } from "../../bundle/key-at.ts";
import { Problem } from "../../errors/problem.ts";
import { saysNothingNew } from "../../wording/incidents.ts";
import { failed, type Outcome } from "../events/event.ts";
import { kindOf, rootIdOf } from "../events/origin.ts";
import { isUnknownWrite } from "../events/unknown-writes.ts";
import { answerChannel, whyNotPosted } from "../incidents/answer.ts";
import { NOTHING_NEW } from "../incidents/findings.ts";
import { isOfIncident } from "../incidents/of-run.ts";
import type { Run } from "./context.ts";
import { whyToolsAreMissing } from "./mcp-servers.ts";
import { unmadeCalls } from "./repeated-writes.ts";

const MAX_CONTINUATIONS = 10;

/** The rest of the work becomes an event of its own, which runs next. */
function continueLater({ parts, event, journal, calls }: Run, notes: string): Outcome {
  const { envelope, request, progress, lane } = event;
  const depth = (envelope.carry?.depth ?? 0) + 1;
  if (depth > MAX_CONTINUATIONS) {
    const cause = `The work filled its context ${depth} times and is still not done. The reply holds its notes.`;
    return { ...failed(new Problem("UZ-RUN-003", cause)), text: notes };
  }
  const billed = progress?.billed ? costOfCharge({ ...progress, periods: progress.billed }).total : 0;
  const carry = {
    rootId: rootIdOf(event),
    previousId: event.id,
    depth,
    spent: (envelope.carry?.spent ?? 0) + billed + journal.cost.total,
    calls: Object.fromEntries(calls),
    notes,
  };
  const actor = envelope.carry ? envelope.actor : `continuation:${envelope.actor}`;
  const next = parts.events.accept(
    {
      envelope: {
        ...envelope,
        type: "continuation",
        actor,
        carry,
        retriedAt: undefined,
        isCounted: undefined,
        notRun: undefined,
      },
      request,
      lane: lane ?? undefined,
    },
    envelope.replay?.isDry ? "running" : "resumable",
  );
  return { status: "processed", text: notes, continuedBy: next.id };
}

/** The calls under `require` that are the model's to make. */
export function requiredCalls(run: Run): string[] {
  const required = run.config.require[kindOf(run.event)] ?? [];
  return required.filter((name) => name !== ANSWER_CALL || !answerChannel(run));
}

export function missingCalls(run: Run): string[] {
  return requiredCalls(run).filter((name) => !run.calls.get(name));
}

function whyNotMade({ journal }: Run): Problem | undefined {
  const [unmade] = unmadeCalls(journal.calls);
  return unmade && new Problem("UZ-RUN-009", `${unmade.name} was never made. ${unmade.failure?.message}`);
}

function whyIncomplete(run: Run): Problem | undefined {
  const missing = missingCalls(run);
  if (missing.length === 0) return undefined;
  const cause = `The run ended without a successful ${missing.join(" and ")}, which ${keyAt(run.config, "require")} asks for.`;
  return new Problem("UZ-RUN-005", cause);
}

/** The outcome of a run whose loop has ended. */
export function conclude(run: Run, { text, finished }: LoopResult): Outcome {
  const notMade = whyNotMade(run);
  if (!finished) return { ...continueLater(run, text), ...(notMade && { error: failed(notMade).error }) };
  const problem = notMade ?? whyNotPosted(run) ?? whyIncomplete(run);
  if (problem) return { ...failed(problem), text };
  // A write with an unknown outcome is the more urgent error, and is added when the event ends.
  const error = run.journal.calls.some(isUnknownWrite) ? undefined : whyToolsAreMissing(run);
  const isSilent = isOfIncident(run) && saysNothingNew(text);
  return { status: "processed", text: isSilent ? NOTHING_NEW : text, ...(error && { error }) };
}
