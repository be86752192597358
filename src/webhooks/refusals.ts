import { Problem } from "../errors/problem.ts";
import { type Candidate, evaluate } from "./expressions.ts";
import { isNamed, nameOf, type SenderEvent } from "./senders/sender.ts";

/** Why a trigger does not want a delivery. */
export interface Filtered {
  action: "filter";
  /** A word for programs: the sender's answer carries it as `ignored`. */
  reason: string;
  cause: string;
  nextStep: string;
  /** UZ-WH-040, when the filter failed on this payload. */
  problem?: Problem;
}

export async function refusalOf(candidate: Candidate): Promise<Filtered | undefined> {
  return (
    checkDefault(candidate) ?? checkEvents(candidate) ?? checkBookkeeping(candidate) ?? checkFilter(candidate)
  );
}

export function noTrigger(source: string): Filtered {
  return {
    action: "filter",
    reason: "no_trigger",
    cause: `TRIGGER.md has no webhook trigger for ${source}.`,
    nextStep: "Add one, then install again.",
  };
}

function checkDefault({ trigger, sender: { byDefault }, event, delivery }: Candidate): Filtered | undefined {
  const { events, filter, lines } = trigger;
  const ignored = byDefault && !events && !filter && byDefault.ignores(delivery);
  if (!ignored) return undefined;
  return {
    action: "filter",
    reason: ignored.reason,
    cause: `The trigger on line ${lines.trigger} of TRIGGER.md has neither \`events\` nor \`filter\`, so it wakes only for ${byDefault.wakesFor}. This was ${ignored.found ?? describe(event)}.`,
    nextStep: `To wake for it, add \`events: [${nameOf(event)}]\` to that trigger.`,
  };
}

function checkEvents({ trigger: { source, events, lines }, event }: Candidate): Filtered | undefined {
  if (!events || events.some((wanted) => isNamed(event, wanted))) return undefined;
  if (events.length === 0) return noTrigger(source);
  const name = nameOf(event);
  return {
    action: "filter",
    reason: nameOf({ type: event.type }) ?? "unnamed_event",
    cause: `This was ${describe(event)}, and \`events\` on line ${lines.events ?? lines.trigger} of TRIGGER.md lists only ${events.join(", ")}.`,
    nextStep: name ? `To wake for it, add ${name} to that list.` : "Use `filter` in place of `events`.",
  };
}

function checkBookkeeping({ trigger, sender, delivery }: Candidate): Filtered | undefined {
  const bookkeeping = sender.bookkeeping?.(delivery);
  if (!bookkeeping) return undefined;
  const { what, askedBy } = bookkeeping;
  const rules = [trigger.events, trigger.filter].join(" ").toLowerCase();
  if (askedBy && rules.includes(askedBy.toLowerCase())) return undefined;
  return {
    action: "filter",
    reason: "bookkeeping",
    cause: `It reports only ${what}.`,
    nextStep: askedBy ? `To wake for it, name ${askedBy} in \`events\` or \`filter\`.` : "Nothing to do.",
  };
}

export async function checkFilter(candidate: Candidate): Promise<Filtered | undefined> {
  const { filter, lines } = candidate.trigger;
  if (!filter) return undefined;
  const place = `The filter on line ${lines.filter ?? lines.trigger} of TRIGGER.md`;
  const result = await evaluate(filter, candidate);
  if (result === true) return undefined;
  if (result === false) {
    const cause = `${place} is false for this payload: ${filter}`;
    return { action: "filter", reason: "filter", cause, nextStep: "To wake for it, loosen that filter." };
  }
  const failure =
    result instanceof Error
      ? `failed on this payload: ${result.message}`
      : "gave neither true nor false for this payload.";
  const problem = new Problem("UZ-WH-040", `${place} ${failure}`, {
    hint: `${adviceOn(result)}, and install again. Then \`zombiectl replay <agent> <event> --live\` runs this delivery.`,
  });
  return {
    action: "filter",
    reason: "filter_error",
    cause: problem.message,
    nextStep: problem.hint,
    problem,
  };
}

function adviceOn(result: unknown): string {
  if (!(result instanceof Error)) return "Compare the value with something";
  return /^no such key/i.test(result.message)
    ? "Guard optional fields with has()"
    : "Check each field's type in the payload. Where it differs, convert it with double() or string()";
}

function describe(event: SenderEvent): string {
  return event.type ? `the event ${nameOf(event)}` : "an event without a name";
}
