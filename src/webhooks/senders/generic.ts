import { textAt } from "../fields.ts";
import { hmacScheme } from "../schemes/hmac.ts";
import type { Sender } from "./sender.ts";

const EVENT = "x-event-type";

/** Any source that no other file knows. Its trigger's `signature` says how it is authenticated. */
export const generic: Sender = {
  name: "generic",
  setup:
    "POST JSON to the URL, with the body's HMAC-SHA256 under `webhook_secret` in the header `x-signature`.",
  scheme: hmacScheme({ header: "x-signature" }),
  forms: "any",
  eventHeaders: [EVENT],

  event: ({ headers, payload }) => ({
    type:
      headers[EVENT] ?? textAt(payload, "event_type") ?? textAt(payload, "type") ?? textAt(payload, "event"),
  }),
  imitate: ({ event }) => ({ headers: { ...(event && { [EVENT]: event }) } }),
};
