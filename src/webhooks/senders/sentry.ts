import { textAt, valueAt } from "../fields.ts";
import { hmacScheme } from "../schemes/hmac.ts";
import type { Sender } from "./sender.ts";

const RESOURCE = "sentry-hook-resource";

/** Each resource, by the field of `data` that gives it away. */
const TELLTALES = Object.entries({
  event: "event_alert",
  metric_alert: "metric_alert",
  issue: "issue",
  error: "error",
  comment: "comment",
  installation: "installation",
});

export const sentry: Sender = {
  name: "sentry",
  setup:
    "In Sentry's Settings > Custom Integrations, create an internal integration with the URL as Webhook URL, then store its Client Secret as `webhook_secret`.",
  // Sentry's timestamp is not signed, so a window on it would stop nobody.
  scheme: hmacScheme({ header: "sentry-hook-signature" }),
  eventHeaders: [RESOURCE],

  event: ({ headers, payload }) => ({ type: headers[RESOURCE], action: textAt(payload, "action") }),
  // Its request id is new on each attempt.
  dedupeKey: (_, text) => text,
  imitate({ payload, event }) {
    const resource =
      event?.split(".")[0] ?? TELLTALES.find(([field]) => valueAt(payload, "data", field))?.[1] ?? "issue";
    return { headers: { [RESOURCE]: resource } };
  },
};
