import { Problem } from "../../errors/problem.ts";
import { createFirewall } from "../../firewall/firewall.ts";
import type { BoundCredential, Firewall } from "../../firewall/types.ts";
import { orUnknown } from "../../tools/skills/client/reconcile.ts";
import { findPost, type Message, type Place, post } from "../../tools/skills/slack/post.ts";
import type { ProfileStore } from "../config/profile-store.ts";
import type { OwnWorkIds } from "../intake/own-work-ids.ts";

const TIMEOUT_MS = 8000;

export interface AnnounceParts {
  profile: ProfileStore;
  ownWorkIds: OwnWorkIds;
}

/** One message of the platform's own. `id` is the same on each try. */
export interface Announcement {
  id: string;
  createdAt: number;
  isRetry: boolean;
}

/** The platform speaks with one credential, to that credential's hosts, whatever the agent itself may reach. */
async function firewallFor(
  parts: AnnounceParts,
  name: string,
): Promise<{ firewall: Firewall; credential: BoundCredential }> {
  const keyring = await parts.profile.keyring();
  const credential = (await keyring.bound()).require(name);
  const options = {
    allowedHosts: credential.hosts,
    credentials: [credential],
    redactor: keyring.redactor,
    routeTo: (host: string) => parts.profile.routeTo(host),
  };
  return { firewall: createFirewall({ ...options, signal: AbortSignal.timeout(TIMEOUT_MS) }), credential };
}

/** For one call to Slack, or a few in a row: they share a timeout. */
export async function slackPoster(parts: AnnounceParts) {
  const { firewall } = await firewallFor(parts, parts.profile.current.settings.slackCredential ?? "slack");
  return { firewall, rememberOwnWork: (ids: string[]) => parts.ownWorkIds.remember(ids) };
}

/** A retry first looks for the message, in case only the answer to the last try was lost. */
export async function announceInSlack(
  parts: AnnounceParts,
  { id, createdAt, isRetry }: Announcement,
  message: Message & { channel: string },
): Promise<Place> {
  const poster = { ...(await slackPoster(parts)), callId: id, startedAt: createdAt };
  const found = isRetry ? await orUnknown(findPost(poster, message)) : undefined;
  return found ?? post(poster, message);
}

export async function announceByWebhook(
  parts: AnnounceParts,
  { id }: Announcement,
  name: string,
  body: object,
): Promise<void> {
  const { firewall, credential } = await firewallFor(parts, name);
  const headers = { "content-type": "application/json", "idempotency-key": id };
  const response = await firewall.send({
    method: "POST",
    url: String(credential.fields.url),
    headers,
    body: JSON.stringify(body),
  });
  await response.discard();
  if (!response.ok) {
    throw new Problem("UZ-TOOL-002", `The URL in "${name}" answered ${response.status}.`, {
      hint: "Check that URL, and store the credential again.",
    });
  }
}
