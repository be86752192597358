import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { Agent, getAgentByName } from "agents";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { z } from "zod";
import { INSTRUCTIONS, MODEL_URL, type Records } from "../protocol.ts";
import { httpRequest, promptOf, TOOL_DESCRIPTION } from "./plain-run.ts";
import { webhookWorker } from "./webhook.ts";

interface Env {
  AGENT: DurableObjectNamespace<PeerAgent>;
  STREAMED: boolean;
}

const AGENT_LOOP = {
  model: createOpenAICompatible({ name: "bench", baseURL: MODEL_URL, includeUsage: true })("bench"),
  system: INSTRUCTIONS,
  stopWhen: stepCountIs(10),
  tools: {
    http_request: tool({
      description: TOOL_DESCRIPTION,
      inputSchema: z.object({ method: z.string(), url: z.string() }),
      execute: (input) => httpRequest(input),
    }),
  },
};

/** As the SDK's pages on webhooks and on queues have it: a table of seen ids, `queue()`, and the AI SDK. */
export class PeerAgent extends Agent<Env> {
  override onStart(): void {
    this.sql`CREATE TABLE IF NOT EXISTS events (id TEXT PRIMARY KEY, answer TEXT)`;
  }

  async accept(id: string, body: string): Promise<void> {
    const isNew = this.sql`INSERT OR IGNORE INTO events (id) VALUES (${id}) RETURNING id`.length > 0;
    if (isNew) await this.queue("diagnose", { id, body });
  }

  async diagnose({ id, body }: { id: string; body: string }): Promise<void> {
    const request = { ...AGENT_LOOP, prompt: promptOf(body) };
    const answer = this.env.STREAMED ? await streamText(request).text : (await generateText(request)).text;
    this.sql`UPDATE events SET answer = ${answer} WHERE id = ${id}`;
  }

  records(): Records {
    return this.sql<Records>`SELECT count(*) AS stored, count(answer) AS completed FROM events`[0] as Records;
  }
}

export default webhookWorker<Env>({
  accept: async (env, agent, id, body) => (await getAgentByName(env.AGENT, agent)).accept(id, body),
  records: async (env, agent) => (await getAgentByName(env.AGENT, agent)).records(),
});
