import { createParser } from "eventsource-parser";
import { INSTRUCTIONS } from "../protocol.ts";

interface ToolCall {
  id: string;
  function: { name: string; arguments: string };
}

interface Message {
  role: string;
  content: string | null;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
}

export interface RunSetting {
  streamed: boolean;
  /** Where model and tool calls go, when no gateway routes them. */
  origin?: string;
  modelUrl: string;
  /** Makes one step durable. */
  step<Result extends Message | string>(name: string, work: () => Promise<Result>): PromiseLike<Result>;
}

export const TOOL_DESCRIPTION = "Makes an HTTP request.";

const TOOLS = [
  {
    type: "function",
    function: {
      name: "http_request",
      description: TOOL_DESCRIPTION,
      parameters: { type: "object", properties: { method: { type: "string" }, url: { type: "string" } } },
    },
  },
];

export function promptOf(body: string): string {
  const { repository, workflow_run: run } = JSON.parse(body);
  return `${run.name} in ${repository.full_name} ended in ${run.conclusion} at ${run.head_sha}: ${run.html_url}`;
}

export async function httpRequest(
  { method, url }: { method: string; url: string },
  origin?: string,
): Promise<string> {
  return (await fetch(origin ? origin + new URL(url).pathname : url, { method })).text();
}

async function readStream(body: ReadableStream<Uint8Array>): Promise<Message> {
  const message: Message = { role: "assistant", content: "" };
  const parser = createParser({
    onEvent({ data }) {
      const delta = data === "[DONE]" ? undefined : JSON.parse(data).choices[0]?.delta;
      message.content += delta?.content ?? "";
      message.tool_calls ??= delta?.tool_calls;
    },
  });
  const decoder = new TextDecoder();
  for await (const bytes of body) parser.feed(decoder.decode(bytes, { stream: true }));
  return message;
}

async function askModel(messages: Message[], { modelUrl, streamed }: RunSetting): Promise<Message> {
  const response = await fetch(`${modelUrl}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: "bench", messages, tools: TOOLS, stream: streamed }),
  });
  if (streamed && response.body) return readStream(response.body);
  return (await response.json<{ choices: [{ message: Message }] }>()).choices[0].message;
}

/** The leanest agent loop: plain `fetch`, and no validation, budget, firewall or redaction. */
export async function plainRun(body: string, setting: RunSetting): Promise<string> {
  const messages: Message[] = [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: promptOf(body) },
  ];
  for (let turn = 0; ; turn++) {
    const reply = await setting.step(`model ${turn}`, () => askModel(messages, setting));
    if (!reply.tool_calls) return String(reply.content);
    messages.push(reply);
    for (const { id, function: call } of reply.tool_calls) {
      const work = () => httpRequest(JSON.parse(call.arguments), setting.origin);
      messages.push({
        role: "tool",
        tool_call_id: id,
        content: await setting.step(`tool ${turn} ${id}`, work),
      });
    }
  }
}
