import { costOfCharge, totalOf } from "../../billing/cost.ts";
import type { Failure } from "../../errors/problem.ts";
import type { EventRow, ModelStep, ToolStep } from "../../history/shapes.ts";
import { clip } from "../../text/clip.ts";
import { jsonExcerpt, valueExcerpt } from "../../text/excerpt.ts";
import type { Profile } from "../config/profile.ts";
import { type InboxEvent, isRetriable } from "../events/event.ts";
import { type Entry, stepsOf } from "../events/journal.ts";
import { nextStepOf, withNames } from "../events/next-step.ts";

/** How much of each text a row holds, in characters. `steps` is shared by all of a run's steps. */
export interface Detail {
  request: number;
  reply: number;
  step: number;
  steps: number;
}

/** D1 is capped at 10 GB, so it gets excerpts. */
export const EXCERPT: Detail = { request: 9000, reply: 16_000, step: 2000, steps: 40_000 };
export const WHOLE: Detail = { request: Infinity, reply: Infinity, step: 100_000, steps: 4_000_000 };

const FAILURE_LABELS: Partial<Record<Failure["code"], string>> = {
  "UZ-ZMB-001": "budget_breach",
  "UZ-ZMB-002": "timeout_kill",
  "UZ-ZMB-003": "credential_missing",
  "UZ-BILLING-005": "balance_exhausted",
  "UZ-CRED-003": "provider_credential_missing",
  "UZ-PROVIDER-003": "startup_posture",
  "UZ-PROVIDER-004": "startup_posture",
  "UZ-PROVIDER-005": "transport_loss",
  "UZ-PROVIDER-006": "provider_refused",
  "UZ-PROVIDER-007": "context_overflow",
  "UZ-APPROVAL-007": "policy_deny",
  "UZ-RUN-001": "killed",
  "UZ-RUN-002": "repetition",
  "UZ-RUN-003": "chunk_chain_escalate_human",
  "UZ-RUN-004": "runner_crash",
  "UZ-RUN-005": "undelivered",
  "UZ-RUN-006": "outcome_unknown",
  "UZ-RUN-008": "chain_broken",
  "UZ-RUN-009": "call_not_made",
  "UZ-TOOL-011": "tools_unavailable",
  "UZ-PROVIDER-008": "startup_posture",
  "UZ-PROVIDER-009": "unusable_reply",
  "UZ-INTERNAL-002": "runner_crash",
};

function stepViews(
  entries: ReturnType<typeof stepsOf>,
  detail: Detail,
): Pick<EventRow, "trail" | "model_calls"> {
  const room = Math.max(40, Math.min(detail.step, Math.floor(detail.steps / entries.length / 2)));
  const shorten = (failure?: Failure): Failure | undefined =>
    failure && { code: failure.code, message: clip(failure.message, room), hint: clip(failure.hint, room) };
  const trail: ToolStep[] = [];
  const model_calls: ModelStep[] = [];
  for (const entry of entries) {
    const common = {
      step: trail.length + model_calls.length + 1,
      error: shorten(entry.failure),
      started_at: entry.startedAt,
      ms: entry.ms,
    };
    if (entry.kind === "tool") {
      const result = entry.text && clip(entry.text, room);
      trail.push({
        name: clip(entry.name, 130),
        arguments: valueExcerpt(entry.args, room),
        status: entry.status,
        effect: entry.effect,
        gated: entry.gated,
        evidence: entry.evidence?.slice(0, room / 40),
        result,
        ...common,
      });
    } else {
      const { inputTokens, cachedTokens, outputTokens, tokenCost, model } = entry.period;
      const text = entry.reply?.message.text ? clip(entry.reply.message.text, room) : undefined;
      model_calls.push({
        input_tokens: inputTokens,
        cached_tokens: cachedTokens,
        output_tokens: outputTokens,
        cost_nanos: tokenCost,
        model,
        text,
        ...common,
      });
    }
  }
  return { trail, model_calls };
}

/** A model call that is under way holds the most that it could cost, which is not what it will. */
function withoutReservation(entry: Entry): Entry {
  if (entry.kind !== "model" || entry.reply || entry.failure) return entry;
  const nothing = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, fee: 0, tokenCost: 0 };
  return { ...entry, period: { ...entry.period, ...nothing } };
}

/** An event and its journal, as history shows them. */
export function eventRow(agent: Profile, event: InboxEvent, entries: Entry[], detail: Detail): EventRow {
  const { envelope, outcome } = event;
  const { run, error } = outcome ?? {};
  const settled = outcome ? entries : entries.map(withoutReservation);
  const periods = settled.flatMap((entry) => ("period" in entry ? entry.period : []));
  return {
    zombie_id: agent.id,
    event_id: event.id,
    workspace_id: agent.workspaceId,
    actor: envelope.actor,
    event_type: envelope.type,
    event_name: envelope.name,
    incident_id: envelope.incident?.id,
    version: envelope.replay?.draft ? null : ((run ?? event.progress ?? envelope).version ?? null),
    replay: envelope.replay && {
      of: envelope.replay.of,
      dry_run: envelope.replay.isDry,
      filtered_by: envelope.replay.filteredBy,
    },
    status: outcome?.status ?? (event.state === "parked" ? "awaiting_approval" : "received"),
    request_json: jsonExcerpt(event.request, detail.request),
    response_text: outcome?.text === undefined ? null : clip(outcome.text, detail.reply),
    is_excerpt:
      event.request.length > detail.request || (outcome?.text?.length ?? 0) > detail.reply || undefined,
    tokens: run ? totalOf(run.periods, "inputTokens") + totalOf(run.periods, "outputTokens") : null,
    wall_ms: run ? totalOf(run.periods, "runMs") : null,
    cost_nanos: costOfCharge(run ?? { posture: "platform", periods }).total,
    provider: (run ?? event.progress)?.provider,
    model: (run ?? event.progress)?.model,
    failure_label: (error && FAILURE_LABELS[error.code]) ?? null,
    error: error && { ...error, hint: withNames(error.hint, agent.config.name, event.id) },
    cause: outcome?.cause ?? error?.message ?? envelope.incident?.note,
    next_step: nextStepOf(event, agent.config.name),
    denied_by: outcome?.deniedBy,
    can_retry: isRetriable(event) || undefined,
    retried_at: envelope.retriedAt,
    unknown_writes: outcome?.unknownWrites,
    count: outcome?.count,
    checkpoint_id: outcome?.continuedBy ?? null,
    resumes_event_id: envelope.carry?.previousId ?? null,
    ...stepViews(stepsOf(settled), detail),
    created_at: event.createdAt,
    updated_at: outcome?.at ?? envelope.retriedAt ?? event.createdAt,
  };
}
