import type { WebhookTrigger } from "../bundle/config.ts";
import { Problem } from "../errors/problem.ts";
import { ENVELOPE_TYPE, enveloped } from "./envelope.ts";
import { headersAsSpelled } from "./headers.ts";
import { scopedKey } from "./keys.ts";
import { senderFor } from "./senders/index.ts";
import { type Delivery, isNamed, nameOf, type Sender, type SenderEvent } from "./senders/sender.ts";

interface Run {
  action: "run";
  coalesce?: { key: string; quietMs: number; maxWaitMs: number };
}

interface Filtered {
  action: "filter";
  /** A word for programs: the sender's answer carries it as `ignored`. */
  reason: string;
  cause: string;
  nextStep: string;
  /** UZ-WH-040, when the filter failed on this payload. */
  problem?: Problem;
}

export type Verdict = Run | Filtered | { action: "handshake"; cause: string; body: object };

interface Case extends Delivery {
  source: string;
  triggers: WebhookTrigger[];
}

// Heavy, and most triggers have no expression.
let conditions: typeof import("../conditions/index.ts") | undefined;

/**
 * Decides whether a verified delivery wakes the agent. The first trigger that wants it takes it.
 *
 * @example await judge({ source, triggers: edited, headers: stored.headers, payload: JSON.parse(stored.text) });
 */
export async function judge(delivery: Case): Promise<Verdict> {
  const sender = delivery.headers[ENVELOPE_TYPE] ? enveloped : senderFor(delivery);
  const handshake = sender.handshake?.(delivery);
  if (handshake) return { action: "handshake", ...handshake };

  const event = sender.event(delivery);
  const refusals: Filtered[] = [];
  for (const trigger of delivery.triggers) {
    if (trigger.source !== delivery.source) continue;
    const refusal =
      checkDefault(trigger, sender, event, delivery) ??
      checkEvents(trigger, event) ??
      (await checkFilter(trigger, event, delivery));
    if (!refusal) return run(trigger, event, delivery);
    refusals.push(refusal);
  }
  // The trigger that came closest to taking it explains the most.
  return (
    refusals.find(({ problem }) => problem) ??
    refusals.find(({ reason }) => reason === "filter") ??
    refusals[0] ?? {
      action: "filter",
      reason: "no_trigger",
      cause: `TRIGGER.md has no webhook trigger for ${delivery.source}.`,
      nextStep: "Add one, then install again.",
    }
  );
}

function checkDefault(
  { events, filter, lines }: WebhookTrigger,
  { byDefault }: Sender,
  event: SenderEvent,
  delivery: Delivery,
): Filtered | undefined {
  const ignored = byDefault && !events && !filter && byDefault.ignores(delivery);
  if (!ignored) return undefined;
  return {
    action: "filter",
    reason: ignored.reason,
    cause: `The trigger on line ${lines.trigger} of TRIGGER.md has neither \`events\` nor \`filter\`, so it wakes only for ${byDefault.wakesFor}. This was ${ignored.found ?? describe(event)}.`,
    nextStep: `To wake for it, add \`events: [${nameOf(event)}]\` to that trigger.`,
  };
}

function checkEvents({ events, lines }: WebhookTrigger, event: SenderEvent): Filtered | undefined {
  if (!events || events.some((wanted) => isNamed(event, wanted))) return undefined;
  const name = nameOf(event);
  return {
    action: "filter",
    reason: nameOf({ type: event.type }) ?? "unnamed_event",
    cause: `This was ${describe(event)}, and \`events\` on line ${lines.events ?? lines.trigger} of TRIGGER.md lists only ${events.join(", ")}.`,
    nextStep: name ? `To wake for it, add ${name} to that list.` : "Use `filter` in place of `events`.",
  };
}

async function checkFilter(
  trigger: WebhookTrigger,
  event: SenderEvent,
  delivery: Delivery,
): Promise<Filtered | undefined> {
  const { filter, lines } = trigger;
  if (!filter) return undefined;
  const place = `The filter on line ${lines.filter ?? lines.trigger} of TRIGGER.md`;
  const result = await evaluate(filter, trigger, event, delivery);
  if (result === true) return undefined;
  if (result === false) {
    const cause = `${place} is false for this payload: ${filter}`;
    return { action: "filter", reason: "filter", cause, nextStep: "To wake for it, loosen that filter." };
  }
  const problem =
    result instanceof Error
      ? new Problem("UZ-WH-040", `${place} failed on this payload: ${result.message}`)
      : new Problem("UZ-WH-040", `${place} gave neither true nor false for this payload.`, {
          hint: "Compare the value with something, then install again.",
        });
  return {
    action: "filter",
    reason: "filter_error",
    cause: problem.message,
    nextStep: problem.hint,
    problem,
  };
}

async function run(trigger: WebhookTrigger, event: SenderEvent, delivery: Delivery): Promise<Run> {
  if (!trigger.coalesce) return { action: "run" };
  const { key: expression, quietMs, maxWaitMs } = trigger.coalesce;
  const group = expression ? await evaluate(expression, trigger, event, delivery) : "";
  // A delivery that has no key belongs to no group, so it runs alone.
  if (group instanceof Error || group === null) return { action: "run" };
  const text = JSON.stringify(group, (_, value) => (typeof value === "bigint" ? String(value) : value));
  const key = scopedKey(`${trigger.source}:${trigger.lines.trigger}`, text);
  return { action: "run", coalesce: { key, quietMs, maxWaitMs } };
}

/** The expression's value, or the Error that it threw. */
async function evaluate(
  expression: string,
  trigger: WebhookTrigger,
  event: SenderEvent,
  delivery: Delivery,
): Promise<unknown> {
  conditions ??= await import("../conditions/index.ts");
  const headers = headersAsSpelled(trigger, delivery.headers);
  try {
    return conditions.evaluateExpression(expression, {
      payload: delivery.payload,
      headers,
      event: nameOf(event) ?? "",
    });
  } catch (error) {
    return error;
  }
}

function describe(event: SenderEvent): string {
  return event.type ? `the event ${nameOf(event)}` : "an event without a name";
}
