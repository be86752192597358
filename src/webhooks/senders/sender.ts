import type { EventNames } from "../../bundle/parse-context.ts";
import { clip } from "../../text/clip.ts";
import type { HeaderMap, Scheme } from "../schemes/scheme.ts";

const MAX_EVENT_NAME_CHARS = 128;

/** A verified delivery. Nothing vouches for its payload's shape, so read it with `fields.ts`. */
export interface Delivery {
  headers: HeaderMap;
  payload: unknown;
}

export interface SenderEvent {
  type: string | undefined;
  /** Follows the type in the event's name, as in `workflow_run.completed`. */
  action?: string;
  /** Other names by which `events` may ask for it. */
  aliases?: (string | undefined)[];
}

export interface Handshake {
  cause: string;
  body: object;
}

export interface Ignored {
  reason: string;
  /** What arrived, where the event's name does not show why it was passed over. */
  found?: string;
}

/** A delivery that reports no news, only the service's own housekeeping. */
export interface Bookkeeping {
  what: string;
  /** A trigger whose `events` or `filter` holds this word wakes for it all the same. */
  askedBy?: string;
}

/** The thing that a delivery is about, which other deliveries may be about too. */
export interface Subject {
  key: string | undefined;
  title: string | undefined;
  url?: string;
  isResolved?: boolean;
  /** Equal for a delivery and the reminders that follow it. Absent where every delivery is news. */
  fingerprint?: string;
}

/** A message in a chat, which the agent may answer. */
export interface Question {
  channel: string;
  ts: string;
  threadTs?: string;
  user: string;
  text: string;
  isFromOtherOrganisation: boolean;
  /** It mentions the app or is a direct message to it, whichever event carried it. */
  mentionsApp: boolean;
}

/** A test delivery that is about to be signed. */
interface Draft {
  payload: Record<string, unknown>;
  event: string | undefined;
  id: string;
  now: number;
}

/** What is particular to one service's webhooks. */
export interface Sender {
  name: string;
  /** One sentence on what to paste where at the sender. */
  setup: string;
  scheme: Scheme;
  /** Besides JSON: a form with the JSON in its field `payload`, or also a form of plain fields. */
  forms?: "payload" | "any";
  requiredHeaders?: string[];
  /** The headers that `event` reads, which are stored with the payload. */
  eventHeaders?: string[];
  /** What a trigger's `events` is checked against. */
  eventNames?: EventNames;
  /** Fields, at any depth, that hold a secret. They are removed before anything else reads the payload. */
  secretFields?: string[];
  /** It takes any status but 200 for a failure. */
  needs200?: boolean;
  /** It switches off a hook that keeps failing. */
  disablesFailingHooks?: boolean;

  /** The payload inside the sender's wrapping, if it has one. */
  unwrap?(body: Record<string, unknown>): Record<string, unknown> | undefined;
  event(delivery: Delivery): SenderEvent;
  /** What stays the same when the sender repeats a delivery. */
  dedupeKey?(delivery: Delivery, context: { text: string; hasIncidents: boolean }): string | undefined;
  handshake?(delivery: Delivery): Handshake | undefined;
  /** Completes a handshake that needs a call back to the sender. */
  confirm?(body: Uint8Array): Promise<void>;
  bookkeeping?(delivery: Delivery): Bookkeeping | undefined;
  /** The defaults of a trigger's `incident`. */
  incident?(delivery: Delivery): Subject | undefined;
  question?(delivery: Delivery): Question | undefined;
  /** Who made the thing that the delivery reports. */
  ownWorkIds?(delivery: Delivery): (string | undefined)[];
  /** What a trigger with neither `events` nor `filter` wakes for, and the reason for passing over the rest. */
  byDefault?: { wakesFor: string; ignores(delivery: Delivery): Ignored | undefined };
  /** What the model gets, where that is less than the payload. */
  compact?(delivery: Delivery, now: number): unknown;
  /** The headers that the sender would add to a draft, and the fields that it would set. */
  imitate?(draft: Draft): { headers: HeaderMap; fields?: Record<string, unknown> };
}

export function nameOf({ type, action }: SenderEvent): string | undefined {
  return type ? clip(action ? `${type}.${action}` : type, MAX_EVENT_NAME_CHARS) : undefined;
}

/** Whether `wanted` is the event's name, or its leading parts, in any letter case. */
export function isNamed(event: SenderEvent, wanted: string): boolean {
  const start = `${wanted.toLowerCase()}.`;
  return [nameOf(event), ...(event.aliases ?? [])].some(
    (name) => name !== undefined && `${name.toLowerCase()}.`.startsWith(start),
  );
}
