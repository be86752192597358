import { z } from "zod";
import { linesWithin } from "../../../results/lines.ts";
import { parseDuration } from "../../../text/duration.ts";
import { isoSeconds, oneLine, plural } from "../../../wording/format.ts";
import { defineTool } from "../../tool.ts";
import { type Caller, send, sendForJson } from "../client/client.ts";
import { path } from "../client/path.ts";
import { orUnknown } from "../client/reconcile.ts";
import { sendForRecords } from "../client/stream-json.ts";
import { readAlerts } from "./alerts.ts";
import { ALERTMANAGER, filterOf, type Labels, labelsArgument } from "./api.ts";

const MAX_SILENCE_MS = 7 * 86_400_000;
const DEFAULT_GATE = { paths: /\/api\/v\d\/silence/ };

interface Silence {
  id: string;
  matchers: { name: string; value: string; isRegex: boolean; isEqual?: boolean }[];
  endsAt: string;
  createdBy: string;
  comment: string;
  status: { state: "pending" | "active" | "expired" };
}

async function findSilences(
  caller: Caller,
  labels: Labels,
  keep: (silence: Silence) => boolean,
): Promise<Silence[]> {
  const found: Silence[] = [];
  const call = { path: "/silences", query: { filter: filterOf(labels) } };
  await sendForRecords(ALERTMANAGER, caller, call, {
    "$.*": (each: Silence) => keep(each) && found.push(each),
  });
  return found;
}

function describeSilence({ id, matchers, endsAt, createdBy, comment, status }: Silence): string {
  const conditions = matchers.map(({ name, value, isRegex, isEqual = true }) => {
    const [equal, unequal] = isRegex ? ["=~", "!~"] : ["=", "!="];
    return `${name}${isEqual ? equal : unequal}${JSON.stringify(value)}`;
  });
  const about = `${status.state} until ${isoSeconds(Date.parse(endsAt))}, by ${oneLine(createdBy, 100)}`;
  return `${id} {${oneLine(conditions.join(", "), 500)}} ${about}: ${oneLine(comment, 200)}`;
}

const readSilence = (caller: Caller, id: string): Promise<Silence> =>
  sendForJson(ALERTMANAGER, caller, { path: path`/silence/${id}` });

export const silences = defineTool({
  name: "alertmanager.silences",
  description: "List the silences that have not expired.",
  parameters: z.strictObject({}),
  effect: "read",
  async run(_, context) {
    const found = await findSilences(context, {}, ({ status }) => status.state !== "expired");
    const lines = linesWithin(found.map(describeSilence), 4500, "silence");
    return [`${plural(found.length, "silence")}.`, ...lines].join("\n");
  },
});

function isSilenceLength(text: string): boolean {
  const ms = parseDuration(text) ?? 0;
  return ms >= 60_000 && ms <= MAX_SILENCE_MS;
}

export const silence = defineTool({
  name: "alertmanager.silence",
  description: "Mute the alerts that have all of these labels, for a time.",
  parameters: z.strictObject({
    labels: labelsArgument.refine((labels) => Object.keys(labels).length > 0, "Give at least one label"),
    duration: z.string().refine(isSilenceLength, "Give 1m to 7d, as in 2h").describe("As in 2h"),
    comment: z.string().min(1).max(2000).describe("Why"),
  }),
  effect: "write",
  defaultGate: DEFAULT_GATE,
  outgoingText: ({ comment }) => [comment],
  // It names alerts and does not count them, since a count that moves would void the approval.
  async preview({ labels, duration }, context) {
    const names = (await readAlerts(context, labels)).map(({ name }) => name).sort();
    return `Mutes {${filterOf(labels).join(", ")}} for ${duration}.\nFiring now: ${names.join(", ") || "none of them"}`;
  },
  async run({ labels, duration, comment }, context) {
    const now = Date.now();
    const endsAt = isoSeconds(now + (parseDuration(duration) ?? 0));
    const { silenceID } = await sendForJson<{ silenceID: string }>(ALERTMANAGER, context, {
      method: "POST",
      path: "/silences",
      json: {
        matchers: Object.entries(labels).map(([name, value]) => ({ name, value, isRegex: false })),
        startsAt: isoSeconds(now),
        endsAt,
        createdBy: context.agent.name,
        comment: `${comment}\n\n(call ${context.callId})`,
      },
    });
    return { id: silenceID, ends_at: endsAt };
  },
  async reconcile(_, context) {
    const isOurs = ({ comment }: Silence): boolean => comment.includes(context.callId);
    const [made] = (await orUnknown(findSilences(context, {}, isOurs))) ?? [];
    return made && { id: made.id, ends_at: isoSeconds(Date.parse(made.endsAt)) };
  },
});

export const expireSilence = defineTool({
  name: "alertmanager.expire_silence",
  description: "End a silence now, so that its alerts notify again.",
  parameters: z.strictObject({ id: z.string().min(1) }),
  effect: "write",
  defaultGate: DEFAULT_GATE,
  preview: async ({ id }, context) => `Ends the silence ${describeSilence(await readSilence(context, id))}`,
  async run({ id }, context) {
    const response = await send(ALERTMANAGER, context, { method: "DELETE", path: path`/silence/${id}` });
    await response.discard();
    return { id, state: "expired" };
  },
  async reconcile({ id }, context) {
    const state = (await orUnknown(readSilence(context, id)))?.status.state;
    return state === "expired" ? { id, state } : undefined;
  },
});
