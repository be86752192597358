import { joined, listAt, textAt } from "../fields.ts";
import { hmacScheme } from "../schemes/hmac.ts";
import { alertGroup, alertmanager } from "./alertmanager.ts";
import type { Sender } from "./sender.ts";

export const grafana: Sender = {
  name: "grafana",
  setup:
    "In Grafana's Alerting > Contact points, add a Webhook with the URL, and `webhook_secret` as the secret under HMAC Signature.",
  scheme: hmacScheme({ header: "x-grafana-alerting-signature" }),
  eventNames: alertmanager.eventNames,

  event: ({ payload }) => ({ type: textAt(payload, "status") }),
  /** Grafana sends no id. The key is the whole set of alerts, so one new or resolved alert is a new event. */
  dedupeKey({ payload }, { hasIncidents }) {
    // An incident knows a reminder by its fingerprint, and needs to hear that the alert still fires.
    if (hasIncidents) return undefined;
    const alerts = listAt(payload, "alerts").map((alert) =>
      joined(textAt(alert, "fingerprint"), textAt(alert, "startsAt"), textAt(alert, "status")),
    );
    return joined(...alerts.sort());
  },
  incident: alertGroup,
};
