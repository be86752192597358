import { joined, keysAt, listAt, textAt } from "../fields.ts";
import { tokenScheme } from "../schemes/token.ts";
import type { Delivery, Sender, Subject } from "./sender.ts";

/**
 * It has no dedupe key. Alertmanager sends no id, and an alert that fires again after it resolved can have
 * the very same body. Only an incident's state tells that from a reminder.
 */
export const alertmanager: Sender = {
  name: "alertmanager",
  setup:
    "In alertmanager.yml, add the URL under a receiver's `webhook_configs`, with `webhook_secret` as `http_config.authorization.credentials` or as the password of `basic_auth`.",
  scheme: tokenScheme(),
  eventNames: { actionsByType: { firing: [], resolved: [] } },

  event: ({ payload }) => ({ type: textAt(payload, "status") }),
  incident: alertGroup,
};

/** Grafana sends groups of alerts in the same format. */
export function alertGroup({ payload }: Delivery): Subject {
  const status = textAt(payload, "status");
  const alerts = listAt(payload, "alerts");
  // An alert that resolved is reported once, and is missing from the reminders after that.
  const current = alerts.filter((alert) => textAt(alert, "status") === status);
  const ids = current.map((alert) => joined(textAt(alert, "fingerprint"), textAt(alert, "startsAt")));
  return {
    key: textAt(payload, "groupKey"),
    title: titleOf(payload, current[0]),
    url: textAt(current[0], "generatorURL") ?? textAt(payload, "externalURL"),
    isResolved: status === "resolved",
    fingerprint:
      ids.length > 0 ? joined(status, textAt(payload, "truncatedAlerts") ?? "0", ...ids.sort()) : undefined,
  };
}

function titleOf(payload: unknown, alert: unknown): string {
  const name = textAt(payload, "commonLabels", "alertname") ?? textAt(alert, "labels", "alertname");
  const group = keysAt(payload, "groupLabels")
    .filter((label) => label !== "alertname")
    .map((label) => textAt(payload, "groupLabels", label));
  const heading = [name, ...group].filter(Boolean).join(" ");
  return [heading, textAt(payload, "commonAnnotations", "summary")].filter(Boolean).join(": ");
}
