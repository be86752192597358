import { isContainer, tryParseJson } from "../../text/json.ts";
import { textAt } from "../fields.ts";
import { confirmSubscription, snsScheme } from "../schemes/sns.ts";
import type { Delivery, Sender, Subject } from "./sender.ts";

const HANDSHAKES = new Map([
  ["SubscriptionConfirmation", "SNS asked to subscribe the URL to the topic, which was confirmed."],
  ["UnsubscribeConfirmation", "SNS reported that the URL is no longer subscribed to the topic."],
]);

export const cloudwatch: Sender = {
  name: "cloudwatch",
  setup:
    "Store the ARN of the alarms' SNS topic as `webhook_secret`, then subscribe the URL to that topic over HTTPS, with raw message delivery off.",
  scheme: snsScheme,
  eventNames: { actionsByType: { alarm: [], ok: [], insufficient_data: [], notification: [] } },
  // Whoever holds one of these can begin or end the subscription.
  secretFields: ["Token", "SubscribeURL", "UnsubscribeURL"],

  unwrap,
  event: ({ payload }) => ({ type: textAt(payload, "NewStateValue") ?? "notification" }),
  dedupeKey: ({ payload }) => textAt(payload, "MessageId"),
  handshake({ payload }) {
    const cause = HANDSHAKES.get(textAt(payload, "Type") ?? "");
    return cause ? { cause, body: { status: "ignored", ignored: "subscription" } } : undefined;
  },
  confirm: confirmSubscription,
  incident,
  imitate: ({ id }) => ({ headers: {}, fields: { MessageId: id } }),
};

/** The alarm is JSON text inside SNS's message. Other text that is published to the topic stays in `Message`. */
function unwrap({
  Type,
  MessageId,
  Subject,
  Message,
}: Record<string, unknown>): Record<string, unknown> | undefined {
  if (Type !== "Notification" || typeof Message !== "string") return undefined;
  const alarm = tryParseJson(Message);
  const content = isContainer(alarm) && !Array.isArray(alarm) ? alarm : { Message };
  return { Subject, ...content, MessageId };
}

function incident({ payload }: Delivery): Subject {
  const name = textAt(payload, "AlarmName");
  const arn = textAt(payload, "AlarmArn");
  const region = /^arn:aws:cloudwatch:([\w-]+):/.exec(arn ?? "")?.[1];
  const page = `https://console.aws.amazon.com/cloudwatch/home?region=${region}#alarmsV2:alarm/`;
  return {
    key: arn ?? name,
    title: name ?? textAt(payload, "Subject"),
    url: region && name && page + encodeURIComponent(name.toWellFormed()),
    isResolved: textAt(payload, "NewStateValue") === "OK",
  };
}
