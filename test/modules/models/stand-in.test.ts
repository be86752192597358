import { expect, it } from "vitest";
import { modelStandIn } from "../../../cli/demo/stand-ins/model.ts";

const USER = { role: "user", content: "Hi" };
const CALLING = {
  role: "assistant",
  content: null,
  tool_calls: [{ id: "a", type: "function", function: { name: "f", arguments: "{}" } }],
};

function post(fields, key = "key") {
  const model = modelStandIn({ apiKey: "key", script: () => ({ text: "Hello there" }) });
  const body = JSON.stringify({ model: "m", messages: [USER], ...fields });
  return model.fetch(
    new Request("https://model.test/v1/chat/completions", {
      method: "POST",
      headers: { authorization: `Bearer ${key}` },
      body,
    }),
  );
}

it("answers in one piece unless asked to stream, and only to its key", async () => {
  expect(await (await post({})).json()).toMatchObject({
    choices: [{ message: { content: "Hello there" }, finish_reason: "stop" }],
  });
  expect((await post({}, "other")).status).toBe(401);
});

it.each([
  ["a dot in a tool's name", { tools: [{ type: "function", function: { name: "slack.post" } }] }],
  ["a call without its result", { messages: [USER, CALLING] }],
  [
    "a result that comes late",
    { messages: [USER, CALLING, USER, { role: "tool", tool_call_id: "a", content: "" }] },
  ],
  ["a result without its call", { messages: [USER, { role: "tool", tool_call_id: "a", content: "" }] }],
])("refuses %s", async (_, fields) => {
  expect((await post(fields)).status).toBe(400);
});
