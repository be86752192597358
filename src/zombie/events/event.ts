import type { Period, Posture } from "../../billing/cost.ts";
import type { Nanos } from "../../billing/money.ts";
import type { AgentConfig } from "../../bundle/config.ts";
import { type Failure, failureOf } from "../../errors/problem.ts";
import type { EventRow, EventStatus, UnknownWrite } from "../../history/shapes.ts";
import type { IncidentFacts } from "../../webhooks/incident.ts";
import type { Question } from "../../webhooks/senders/sender.ts";
import type { StoredProvider } from "../config/profile.ts";
import type { State } from "./transitions.ts";

/** Starts the dedupe key of a row that only counts deliveries. */
export const COUNTER_PREFIX = "tally:";

/** What a continuation inherits, so that long work is limited as one run. */
interface Carry {
  /** The event that began the work, and the one before this. */
  rootId: string;
  previousId: string;
  depth: number;
  spent: Nanos;
  calls: Record<string, number>;
  notes: string;
}

/** One agent's result, on its way to another agent under `chain`. */
export interface HandOff {
  eventId: string;
  target: string;
  lineage: string[];
  request: string;
}

/** Until an event has joined its incident it has `facts`, and from then on `id`. */
export interface IncidentLink {
  id?: string;
  facts?: IncidentFacts;
  question?: Question;
  /** Why it is an incident of its own. */
  note?: string;
  /** When the workspace's URL took the delivery, which may be long before the agent did. */
  verifiedAt?: number;
  /** For a recovery that has joined its incident: that incident's key. */
  resolvedKey?: string;
}

/** What an event is, apart from its payload. */
export interface Envelope {
  type: EventRow["event_type"];
  actor: string;
  name?: string;
  headers?: Record<string, string>;
  /** Ids of what the delivery is about, and of who made it, to compare with the agent's own work. */
  marks?: string[];
  /** The agents that a chain has passed through. */
  lineage?: string[];
  carry?: Carry;
  incident?: IncidentLink;
  /** The agent's version when the event arrived. */
  version?: number;
  retriedAt?: number;
  /** An earlier try has counted it among the agent's runs. */
  isCounted?: boolean;
  /** On a delivery that was kept but not run: what a retry or a live replay needs to take it up. */
  notRun?: { dedupeKey?: string; coalesceKey?: string; isUnwanted?: boolean };
  /** On the record of a hand-off that its target refused. */
  handOff?: Omit<HandOff, "request">;
  replay?: {
    of?: string;
    isDry: boolean;
    /** Files that are tried in place of the installed ones. */
    draft?: AgentConfig;
    /** Why the triggers would not wake for it. */
    filteredBy?: string;
    /** The event whose stored results the recorded ones refer to. */
    resultsOf?: string;
    /** When the recorded event arrived. A dry run takes it for `now`, so that it makes the recorded reads. */
    receivedAt?: number;
  };
}

/** A new event, before it has a place in the inbox. */
export interface Arrival {
  envelope: Envelope;
  /** JSON text: what the model is given. */
  request: string;
  /** The whole payload, where that is more than `request`. */
  body?: string;
  dedupeKey?: string;
  lane?: string;
}

/** A person's message and the agent's reply to it. */
export interface ChatTurn {
  at: number;
  message: string;
  reply: string;
}

/** Which version and model a run began with. */
interface RunOrigin {
  posture: Posture;
  provider: string;
  model: string;
  version: number;
}

/** What a run stores when it begins, and needs to go on after a wait or a restart. */
export interface Progress extends RunOrigin {
  conversation: ChatTurn[];
  /** The time that the model is told. It stays, so that a restart sends the same prompt. */
  beganAt?: number;
  /** The provider credential in use, still sealed, or null for the platform's. A restart does not change it. */
  storedProvider?: StoredProvider | null;
  /** Restarts in a row that found the journal at the same length. */
  stalls: { count: number; steps: number };
  /** After a retry: what the earlier tries were already charged for. */
  billed?: Period[];
}

export interface Outcome {
  status: Exclude<EventStatus, "received" | "awaiting_approval">;
  text?: string;
  error?: Failure;
  /** For an event that did not run and did not fail. */
  cause?: string;
  nextStep?: string;
  count?: number;
  continuedBy?: string;
  /** The live replay that did its work instead. */
  replayedAs?: string;
  /** The person who kept the event from running. That is a decision, and no failure. */
  deniedBy?: string;
  unknownWrites?: UnknownWrite[];
  run?: RunOrigin & { periods: Period[] };
}

export interface InboxEvent {
  seq: number;
  id: string;
  createdAt: number;
  state: State;
  /** Events of one lane run one at a time, in order. */
  lane: string | null;
  size: number;
  /** It only counts deliveries, and has no payload. */
  isCounter?: boolean;
  envelope: Envelope;
  /** JSON text. Empty once the payload has been pruned. */
  request: string;
  progress?: Progress;
  outcome?: Outcome & { at: number };
  /** Its steps as JSON text, while they are few enough to be kept in its own row. */
  journal?: string;
}

export function seqOf(eventId: string): number {
  return Number(eventId.split("-")[1]);
}

export function failed(failure: Failure & { extra?: { denied_by?: unknown } }): Outcome {
  return {
    status: failure.code === "UZ-APPROVAL-007" ? "gate_blocked" : "agent_error",
    error: failureOf(failure),
    deniedBy: failure.extra?.denied_by?.toString(),
  };
}

export function refused(failure: Failure): Outcome {
  return { status: "refused", error: failureOf(failure) };
}

/** After these, a retry could only end the same way. */
const FINAL_CODES = ["UZ-RUN-001", "UZ-RUN-003"];

export function isRetriable({ envelope, outcome, isCounter }: InboxEvent): boolean {
  if (!outcome?.error || outcome.replayedAs || isCounter) return false;
  if (envelope.replay?.isDry || envelope.notRun?.isUnwanted) return false;
  const isFailure = ["agent_error", "gate_blocked", "refused"].includes(outcome.status);
  return isFailure && !FINAL_CODES.includes(outcome.error.code);
}
