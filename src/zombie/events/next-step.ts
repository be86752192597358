import { type InboxEvent, isRetriable } from "./event.ts";

/** A step may be written where the agent's name is not known, or before its event has an id. */
export function withNames(step: string, agentName: string, eventId = "<event>"): string {
  return step.replaceAll("<agent>", agentName).replaceAll("<event>", eventId);
}

/** What to do about an event's outcome. For one that can be retried, that ends with the command. */
export function nextStepOf(event: InboxEvent, agentName: string): string | undefined {
  const { outcome, id } = event;
  const step = outcome?.nextStep ?? outcome?.error?.hint;
  if (step === undefined) return undefined;
  const retry = isRetriable(event) ? " Then run `zombiectl retry <agent> <event>`." : "";
  return withNames(step + retry, agentName, id);
}
