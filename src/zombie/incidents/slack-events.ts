import { tryParseJson } from "../../text/json.ts";
import { asTyped } from "../../tools/skills/slack/message-text.ts";
import { textAt, valueAt } from "../../webhooks/fields.ts";
import type { Verified } from "../../webhooks/screen.ts";
import type { Question } from "../../webhooks/senders/sender.ts";
import { THUMBS, wantsMoreThanMentions } from "../../webhooks/senders/slack-message.ts";
import type { Background } from "../background.ts";
import type { Arrival, Outcome } from "../events/event.ts";
import type { AnnounceParts } from "../notices/announce.ts";
import { incidentOfThread } from "./join.ts";
import { giveFeedback, type IncidentParts } from "./states.ts";

const TRUE_CAUSE = /^(?:\s*<@\w+>)*\s*(?:true\s+|root\s+)?cause:\s*(\S.*)$/is;
const MAX_CAUSE_CHARS = 2000;

export interface SlackEventParts extends IncidentParts, AnnounceParts {
  background: Background;
}

const notAnswered = (cause: string, nextStep: string): Outcome => ({ status: "filtered", cause, nextStep });
const feedbackTaken = (verdict: string): Outcome => ({
  status: "ignored",
  cause: `It marked an incident's diagnosis as ${verdict}.`,
  nextStep: "Nothing to do.",
});

function onReaction(parts: SlackEventParts, payload: string): Outcome | undefined {
  const event = valueAt(tryParseJson(payload), "event");
  const [user, channel, ts] = [
    textAt(event, "user"),
    textAt(event, "item", "channel"),
    textAt(event, "item", "ts"),
  ];
  const thumb = THUMBS.exec(textAt(event, "reaction") ?? "");
  const incident = thumb && channel && ts ? parts.incidents.withMessage(channel, ts) : undefined;
  if (!user || !thumb || !incident?.diagnosis) return undefined;
  const verdict = thumb[1] ? "right" : "wrong";
  const marked = giveFeedback(parts, incident, { verdict, by: `slack:${user}` });
  if (verdict === "wrong" && incident.feedback?.verdict !== "wrong")
    parts.threads.remark(
      marked,
      "Marked as wrong. Mention me with `cause:` and the true cause, and later incidents will be told.",
    );
  return feedbackTaken(verdict);
}

/** The outcome of a message that needs no run. */
export function onMessage(parts: SlackEventParts, question: Question): Outcome | undefined {
  if (question.isFromOtherOrganisation)
    return notAnswered(
      "Its writer belongs to another Slack organisation.",
      "Nothing to do: only your own people are answered.",
    );
  const incident = incidentOfThread(parts, question);
  if (!question.mentionsApp && (incident || !wantsMoreThanMentions(parts.profile.config.triggers)))
    return notAnswered("It does not mention the app.", "Mention the app to ask the agent something.");
  const cause = TRUE_CAUSE.exec(asTyped(question.text))?.[1]?.slice(0, MAX_CAUSE_CHARS);
  if (!cause || !incident?.diagnosis) return undefined;
  const verdict = incident.feedback?.verdict ?? "wrong";
  giveFeedback(parts, incident, { verdict, cause, by: `slack:${question.user}` });
  react(parts, question, "white_check_mark");
  return feedbackTaken(verdict);
}

/** Deals with what Slack sends that needs no run: feedback, and talk that is not meant for the agent. */
export function withoutRun(
  parts: SlackEventParts,
  { source, eventName, verdict }: Verified,
  arrival: Arrival,
): Outcome | undefined {
  const question = arrival.envelope.incident?.question;
  if (question) return onMessage(parts, question);
  if (source !== "slack" || !eventName?.startsWith("reaction_")) return undefined;
  const feedback =
    eventName === "reaction_added" ? onReaction(parts, arrival.body ?? arrival.request) : undefined;
  // A thumb goes to every agent with a thread in its channel, whether or not that has a trigger for Slack.
  const isPassedOver =
    verdict.action === "run"
      ? !wantsMoreThanMentions(parts.profile.config.triggers)
      : verdict.action === "filter" && verdict.reason === "no_trigger";
  if (feedback || !isPassedOver) return feedback;
  return notAnswered("It is a reaction, and no thumb on a diagnosis.", "Nothing to do.");
}

/** Only a courtesy, so it is tried once, and nothing waits for it. */
export function react(parts: SlackEventParts, { channel, ts }: Question, name: string): void {
  parts.background.run("reaction_not_added", async () => {
    const call = { method: "POST", path: "/reactions.add", json: { channel, timestamp: ts, name } } as const;
    const { callSlack } = await import("../../tools/skills/slack/api.ts");
    const { slackPoster } = await import("../notices/announce.ts");
    await callSlack(await slackPoster(parts), call, "already_reacted");
  });
}
