const REPLY_TOKENS = 200;
const USAGE = { prompt_tokens: 1000, completion_tokens: REPLY_TOKENS, total_tokens: 1000 + REPLY_TOKENS };

/** Both forms of one reply, encoded ahead of time so that serving it is one write. */
export interface Reply {
  streamed: Buffer;
  unstreamed: Buffer;
}

function encode(deltas: object[], message: object, finish_reason: string): Reply {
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
    streamed: Buffer.from(stream.join("")),
    unstreamed: Buffer.from(JSON.stringify({ ...reply, object: "chat.completion", choices, usage: USAGE })),
  };
}

export function toolCall(name: string, input: object, id = "call_1"): Reply {
  const call = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
  return encode(
    [{ role: "assistant", tool_calls: [call] }],
    { content: null, tool_calls: [call] },
    "tool_calls",
  );
}

export const ANSWER = encode(
  Array(REPLY_TOKENS).fill({ content: "word " }),
  { content: "word ".repeat(REPLY_TOKENS) },
  "stop",
);
