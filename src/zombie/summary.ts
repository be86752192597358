import { EMPTY_LEDGER, type Ledger } from "../billing/ledger.ts";
import type { AgentConfig, Budget, Notify } from "../bundle/config.ts";
import type { Failure } from "../errors/problem.ts";
import type { EventStatus } from "../history/shapes.ts";

/** What the directory shows of an agent's files. */
export interface Outline {
  triggers: unknown[];
  budget: Budget;
  chain: string[];
  version: number;
  notify?: Notify;
}

/** What an agent has done. */
export interface Activity {
  processed: number;
  backlog: number;
  ledger: Ledger;
  /** Why the latest notice could not be sent. */
  noticeFailure?: Failure;
  last: { event_id: string; status: EventStatus; at: number; error?: Failure } | null;
}

export const NO_ACTIVITY: Activity = { processed: 0, backlog: 0, ledger: EMPTY_LEDGER, last: null };

export function outlineOf(
  { authoredTriggers, budget, chain }: AgentConfig,
  version: number,
  notify?: Notify,
): Outline {
  return { triggers: authoredTriggers, budget, chain, version, notify };
}
