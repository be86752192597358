import { textAt, valueAt } from "./fields.ts";
import { generic } from "./senders/generic.ts";
import type { Delivery, Sender } from "./senders/sender.ts";

/** Stored among the headers, under a name that no request can have, so that the payload can be judged again. */
export const ENVELOPE_TYPE = ":envelope-type";

/** A client's own event. The trigger's sender lends it only its authentication. */
export const enveloped: Sender = {
  name: "envelope",
  setup: generic.setup,
  scheme: generic.scheme,
  eventHeaders: [ENVELOPE_TYPE],
  event: ({ headers }) => ({ type: headers[ENVELOPE_TYPE] }),
};

/** Opens `{event_id, type, data}`, if that is what the delivery holds. */
export function openEnvelope({ headers, payload }: Delivery): (Delivery & { eventId: string }) | undefined {
  const eventId = textAt(payload, "event_id");
  const type = textAt(payload, "type");
  const data = valueAt(payload, "data");
  if (!eventId || !type || data === undefined) return undefined;
  return { eventId, payload: data, headers: { ...headers, [ENVELOPE_TYPE]: type } };
}
