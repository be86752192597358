import { type Failure, failureOf, isProblem, Problem } from "../../errors/problem.ts";
import { ERRORS } from "../../errors/registry.ts";
import type { Usage } from "../budget/usage.ts";
import type { Outbox } from "../history/outbox.ts";
import type { Notice } from "../jobs/pending-jobs.ts";
import { type AnnounceParts, announceByWebhook, announceInSlack } from "./announce.ts";
import { fenced } from "./fenced.ts";

export interface SendParts extends AnnounceParts {
  usage: Usage;
  outbox: Outbox;
}

function othersOf({ count, earlierEventIds = [] }: Notice): string {
  if (count === 1) return "";
  const more = count - 1 > earlierEventIds.length ? " and more" : "";
  const named = earlierEventIds.length > 0 ? ` The others: ${earlierEventIds.join(", ")}${more}.` : "";
  return ` It is the latest of ${count} with this cause.${named}`;
}

/** The command that shows a notice's cause. */
function commandFor(agent: string, { isOfDeployment, eventId }: Notice): string {
  if (isOfDeployment) return "doctor";
  return eventId ? `events ${agent}` : `why ${agent}`;
}

function textOf(agent: string, notice: Notice): string {
  const { eventId, failure, count, isOfDeployment } = notice;
  const { code, hint } = failure;
  const subject = isOfDeployment ? "The deployment" : agent;
  const retryAll = count > 1 && hint.includes("zombiectl retry");
  return [
    `${subject} needs attention: ${ERRORS[code][1].toLowerCase()} (${code})${eventId ? `, in event ${eventId}` : ""}.${othersOf(notice)}`,
    fenced(failure),
    `See it with \`zombiectl ${commandFor(agent, notice)}\`.`,
    ...(retryAll ? [`\`zombiectl retry ${agent} --code ${code}\` takes them all up.`] : []),
  ].join("\n");
}

async function send(parts: SendParts, notice: Notice, isRetry: boolean): Promise<void> {
  const { id, config, workspaceId, settings } = parts.profile.current;
  const { notify } = settings;
  if (!notify) return;
  const text = (await parts.profile.keyring()).redactor.text(textOf(config.name, notice));
  const announcement = { id: notice.id, createdAt: notice.createdAt, isRetry };
  if ("slack" in notify) {
    await announceInSlack(parts, announcement, { channel: notify.slack, text });
    return;
  }
  await announceByWebhook(parts, announcement, notify.webhook, {
    id: notice.id,
    // Escaped as Slack's incoming webhooks want it, which then need no adapter.
    text: text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
    agent: config.name,
    zombie_id: id,
    workspace_id: workspaceId,
    event_id: notice.eventId,
    error: notice.failure,
    count: notice.count,
  });
}

/** Sends a notice without the model. While that fails, `status` and `doctor` say why. */
export async function sendNotice(parts: SendParts, notice: Notice, isRetry: boolean): Promise<void> {
  const report = (failure?: Failure): void => {
    if (parts.usage.setNoticeFailure(failure)) void parts.outbox.flushSoon();
  };
  try {
    await send(parts, notice, isRetry);
    report();
  } catch (error) {
    const late = new Problem("UZ-TOOL-003", "The notice's destination did not answer in time.");
    report(failureOf(isProblem(error) ? error : late));
    throw error;
  }
}
