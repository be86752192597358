import { WorkflowEntrypoint, type WorkflowEvent, type WorkflowStep } from "cloudflare:workers";
import { MODEL_URL, type Records } from "../protocol.ts";
import { plainRun } from "./plain-run.ts";
import { webhookWorker } from "./webhook.ts";

interface Env {
  RUNS: Workflow<{ body: string }>;
  STREAMED: boolean;
  STALLED: boolean;
}

/** One instance for each delivery, and one step for each call. */
export class PeerWorkflow extends WorkflowEntrypoint<Env, { body: string }> {
  override async run({ payload }: WorkflowEvent<{ body: string }>, step: WorkflowStep): Promise<string> {
    // No instance waits behind another, so a stalled model would be called by every one of them.
    if (this.env.STALLED) return "";
    return plainRun(payload.body, {
      streamed: this.env.STREAMED,
      modelUrl: MODEL_URL,
      step: (name, work) => step.do<never>(name, work as () => Promise<never>),
    });
  }
}

/** The binding cannot list instances. An id leaves `unfinished` once the engine says that its instance is complete. */
const ledgers = new Map<string, Records & { unfinished: Set<string> }>();

function ledgerOf(agent: string): Records & { unfinished: Set<string> } {
  const ledger = ledgers.get(agent) ?? { stored: 0, completed: 0, unfinished: new Set() };
  ledgers.set(agent, ledger);
  return ledger;
}

export default webhookWorker<Env>({
  async accept(env, agent, id, body) {
    const instance = await env.RUNS.create({ id, params: { body } }).catch((error: Error) => {
      if (!error.message.includes("already_exists")) throw error;
    });
    if (!instance) return;
    // The local `create` returns before anything is stored. The instance's own answer waits for its commit.
    await instance.status();
    ledgerOf(agent).unfinished.add(id);
  },

  async records(env, agent) {
    const ledger = ledgerOf(agent);
    for (const id of ledger.unfinished) {
      const { status, output } = await (await env.RUNS.get(id)).status();
      if (status !== "complete") continue;
      ledger.unfinished.delete(id);
      ledger.stored++;
      if (output) ledger.completed++;
    }
    return { stored: ledger.stored, completed: ledger.completed };
  },
});
