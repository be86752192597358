import { describe, expect, it } from "vitest";
import { agentmailStandIn } from "../../stand-ins/agentmail.ts";
import { agentWith, problemOf } from "./support.ts";

const token = "am_agentmailKey";
const inbox_id = "sales@agentmail.to";
const message_id = "<CA+x/y=?#1@mail.example.com>";
const mail = { inbox_id, to: "lead@example.com", subject: "Hello", text: "Thanks" };

function setUp() {
  const agentmail = agentmailStandIn({ token, inbox: inbox_id, received: [message_id] });
  return {
    ...agentmail,
    ...agentWith({ agentmail_api_key: { api_key: token } }, { "api.agentmail.to": agentmail }),
  };
}

describe.each([
  ["agentmail.reply", { inbox_id, message_id, text: "Thanks" }, { in_reply_to: message_id, text: "Thanks" }],
  ["agentmail.send", mail, { to: mail.to, subject: "Hello", text: "Thanks" }],
])("%s", (name, args, expected) => {
  it("sends and claims one mail, even when the first answer is lost", async () => {
    const { prepare, loseAnswer, sent, claims } = setUp();
    const write = prepare(name, args);
    loseAnswer(/^POST/);
    expect((await problemOf(write.run())).code).toBe("UZ-TOOL-003");
    const { message_id } = await write.reconcile();
    expect(sent).toMatchObject([{ ...expected, message_id }]);
    expect(claims).toEqual([`agentmail:${message_id}`]);
  });

  it("is not repeated once its key may have expired", async () => {
    const { prepare, requests } = setUp();
    expect(await prepare(name, args, { startedAt: Date.now() - 24 * 3_600_000 }).reconcile()).toBeUndefined();
    expect(requests).toEqual([]);
  });
});

it("changes labels", async () => {
  const { call } = setUp();
  const args = { inbox_id, message_id, add_labels: ["qualified"], remove_labels: ["unread"] };
  expect(await call("agentmail.label", args)).toEqual({ message_id, labels: ["received", "qualified"] });
  await expect(call("agentmail.label", { inbox_id, message_id })).rejects.toThrow("Give add_labels");
});

it.each([
  ["agentmail.send", { ...mail, to: ["nobody"] }, "Invalid email address"],
  ["agentmail.reply", { inbox_id, message_id: "nope", text: "Hi" }, "Message not found"],
  ["agentmail.label", { inbox_id: "other@agentmail.to", message_id, add_labels: ["x"] }, "Inbox not found"],
])("passes on why %s was refused", async (name, args, reason) => {
  expect(await problemOf(setUp().call(name, args))).toMatchObject({
    code: "UZ-TOOL-002",
    message: expect.stringContaining(reason),
  });
});

it("refuses a subject that would add a header", async () => {
  await expect(
    setUp().call("agentmail.send", { ...mail, subject: "Hi\r\nBcc: x@example.com" }),
  ).rejects.toThrow("one line");
});
