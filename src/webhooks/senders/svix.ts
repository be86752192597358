import { textAt } from "../fields.ts";
import { svixScheme } from "../schemes/standard.ts";
import type { Sender } from "./sender.ts";

export const svix: Sender = {
  name: "svix",
  setup:
    "In the sender's webhook portal, add the URL as an endpoint, then store its Signing Secret (`whsec_…`) as `webhook_secret`.",
  scheme: svixScheme,
  disablesFailingHooks: true,

  event: ({ payload }) => ({ type: textAt(payload, "event_type") ?? textAt(payload, "type") }),
  // Only the id that goes with the signature is signed.
  dedupeKey: ({ headers }) =>
    headers["svix-signature"] ? headers["svix-id"] : (headers["webhook-id"] ?? headers["svix-id"]),
};
