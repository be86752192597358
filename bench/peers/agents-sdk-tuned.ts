import { Agent, type AgentContext } from "agents";
import { MODEL_URL, type Records } from "../protocol.ts";
import { plainRun } from "./plain-run.ts";
import { webhookWorker } from "./webhook.ts";

interface Env {
  AGENT: DurableObjectNamespace<PeerAgent>;
  STREAMED: boolean;
}

/** One insert for each delivery and one update for each run, with no alarm, no journal and no AI SDK. */
export class PeerAgent extends Agent<Env> {
  #isDraining = false;
  #doneThrough = 0;

  constructor(ctx: AgentContext, env: Env) {
    super(ctx, env);
    this
      .sql`CREATE TABLE IF NOT EXISTS events (seq INTEGER PRIMARY KEY, id TEXT UNIQUE, answer TEXT, body TEXT)`;
  }

  accept(id: string, body: string): void {
    this.sql`INSERT OR IGNORE INTO events (id, body) VALUES (${id}, ${body})`;
    if (!this.#isDraining) this.ctx.waitUntil(this.#drain());
  }

  records(): Records {
    return this.sql<Records>`SELECT count(*) AS stored, count(answer) AS completed FROM events`[0] as Records;
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    for (let event = this.#next(); event; event = this.#next()) {
      const answer = await plainRun(event.body, {
        streamed: this.env.STREAMED,
        modelUrl: MODEL_URL,
        step: (_, work) => work(),
      });
      this.sql`UPDATE events SET answer = ${answer} WHERE seq = ${event.seq}`;
      this.#doneThrough = event.seq;
    }
    this.#isDraining = false;
  }

  #next(): { seq: number; body: string } | undefined {
    return this.sql<{ seq: number; body: string }>`
      SELECT seq, body FROM events WHERE seq > ${this.#doneThrough} AND answer IS NULL ORDER BY seq LIMIT 1`[0];
  }
}

// A plain stub saves the round trip that `getAgentByName` makes.
export default webhookWorker<Env>({
  accept: (env, agent, id, body) => env.AGENT.getByName(agent).accept(id, body),
  records: (env, agent) => env.AGENT.getByName(agent).records(),
});
