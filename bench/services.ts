import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export const TOOL_HOST = "tool.bench.test";

const REPLY_TOKENS = 200;
const TOOL_RESULT = "all-systems-nominal";
const USAGE = { prompt_tokens: 1000, completion_tokens: REPLY_TOKENS, total_tokens: 1000 + REPLY_TOKENS };
const TOOL_CALL = {
  index: 0,
  id: "call_1",
  type: "function",
  function: {
    name: "http_request",
    arguments: JSON.stringify({ method: "GET", url: `https://${TOOL_HOST}/status` }),
  },
};

/** Both forms of one reply, encoded ahead of time so that serving it is one write. */
function encodeReply(deltas: object[], message: object, finish_reason: string) {
  const reply = { id: "bench", model: "bench", created: 0 };
  const chunk = (fields: object) =>
    `data: ${JSON.stringify({ ...reply, object: "chat.completion.chunk", ...fields })}\n\n`;
  const stream = [
    ...deltas.map((delta) => chunk({ choices: [{ index: 0, delta, finish_reason: null }] })),
    chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
    chunk({ choices: [], usage: USAGE }),
    "data: [DONE]\n\n",
  ];
  const choices = [{ index: 0, message: { role: "assistant", ...message }, finish_reason }];
  return {
    "text/event-stream": Buffer.from(stream.join("")),
    "application/json": Buffer.from(
      JSON.stringify({ ...reply, object: "chat.completion", choices, usage: USAGE }),
    ),
  };
}

const ASK_FOR_TOOL = encodeReply(
  [{ role: "assistant", tool_calls: [TOOL_CALL] }],
  { content: null, tool_calls: [TOOL_CALL] },
  "tool_calls",
);
const ANSWER = encodeReply(
  Array(REPLY_TOKENS).fill({ content: "word " }),
  { content: "word ".repeat(REPLY_TOKENS) },
  "stop",
);

export interface Services {
  origin: string;
  /** `started` on a run's first model call, and `answered` on its last. */
  runs: EventEmitter<{ started: []; answered: [] }>;
  close(): void;
}

/** A model without latency, which calls the tool and answers once it sees the result. A stalled one never replies. */
export async function startServices({ stalled }: { stalled: boolean }): Promise<Services> {
  const runs: Services["runs"] = new EventEmitter();
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    if (request.url === "/status") return void response.end(TOOL_RESULT);
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      if (stalled) return;
      const body = Buffer.concat(chunks);
      const hasResult = body.includes(TOOL_RESULT);
      const type = body.includes('"stream":true') ? "text/event-stream" : "application/json";
      response.writeHead(200, { "content-type": type }).end((hasResult ? ANSWER : ASK_FOR_TOOL)[type]);
      runs.emit(hasResult ? "answered" : "started");
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, runs, close: () => server.close().closeAllConnections() };
}
