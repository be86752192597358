import { beforeEach, describe, expect, it } from "vitest";
import { signDelivery } from "../../src/webhooks/sign.ts";
import { passTime, until } from "./support/agent.ts";
import { crashOnWrite } from "./support/faults.ts";
import { CHANNEL, installOnCall, serveSlack, storeCredentials } from "./support/incidents.ts";
import { calls, requestsTo, scriptModel, serve, toolResults } from "./support/outside.ts";
import { newTenant, renewed, WEBHOOK_SECRET } from "./support/tenant.ts";

const DIAGNOSIS = "The disk of web-1 is full.";
const ASK = "<@U0ZOMBIE> since when?";

let tenant;
let slack;
let model;
beforeEach(async () => {
  tenant = await renewed(await newTenant());
  await storeCredentials(tenant);
  slack = serveSlack();
  model = scriptModel([{ text: DIAGNOSIS }]);
});

const install = (keys) => installOnCall(tenant, slack, keys);
const isPost = ({ url }) => url.endsWith("chat.postMessage");
/** The thread's job has ended, so nothing more will be sent. */
const delivered = (agent) =>
  until(async () => {
    await passTime(20_000);
    return (await agent.stored("errands")).every(({ id }) => !id.startsWith("thread:"));
  });
const answers = () => slack.messages.filter(({ text }) => text.includes(DIAGNOSIS));

describe("an answer is posted once", () => {
  it.each([
    ["Slack is down", () => new Response("", { status: 503 })],
    ["the app is not in the channel", () => Response.json({ ok: false, error: "not_in_channel" })],
    [
      "Slack takes it and its answer is lost",
      (_, answer) => answer().then(() => Promise.reject(new TypeError("Network connection lost."))),
    ],
  ])("when %s", async (_, fault) => {
    slack.fault = fault;
    const agent = await install();
    const event = await agent.diagnose("DiskFull");
    expect(event).toMatchObject({
      status: "processed",
      trail: [{ result: expect.stringMatching(/It is kept/) }],
    });
    await agent.diagnose("DiskFull", { instances: ["web-2"] });
    expect((await agent.incidents())[0].slack_failure).toBeDefined();
    slack.fault = undefined;
    await delivered(agent);
    expect(answers().map(({ thread_ts }) => thread_ts)).toEqual([undefined, answers()[0].ts]);
    expect((await agent.incidents())[0].slack_failure).toBeUndefined();
  });

  it.each([
    ["INSERT OR IGNORE INTO incident_posts", false],
    ["INSERT OR IGNORE INTO incident_posts", true],
    ["UPDATE incident_posts", true],
    ["REPLACE INTO incident_messages", false],
    ["DELETE FROM incident_posts", true],
  ])("through a crash at %s (committed: %s)", async (statement, afterCommit) => {
    const agent = await install();
    const trap = await crashOnWrite(agent, (query) => query.startsWith(statement), { afterCommit });
    const { event_id } = await agent.fire("DiskFull");
    await until(() => trap.isSprung);
    await delivered(agent);
    expect(await agent.finished(event_id)).toMatchObject({ status: "processed" });
    await delivered(agent);
    expect(slack.messages).toHaveLength(1);
    expect((await agent.incidents())[0].thread).toEqual({ channel: CHANNEL, ts: slack.messages[0].ts });
  });

  it.each([
    ["lands in the channel", undefined],
    [
      "is refused",
      async (request, answer) =>
        (await request.clone().text()).includes("thread_ts")
          ? Response.json({ ok: false, error: "thread_not_found" })
          : answer(),
    ],
  ])("in a new thread, when the old one was deleted and a reply to it %s", async (_, fault) => {
    const agent = await install();
    await agent.diagnose("DiskFull");
    slack.deleteThread(slack.heads()[0].ts);
    slack.fault = fault;
    await agent.diagnose("DiskFull", { instances: ["web-2"] });
    await delivered(agent);
    slack.fault = undefined;
    await agent.diagnose("DiskFull", { instances: ["web-3"] });
    expect(slack.heads().map(({ text }) => text)).toEqual([expect.stringMatching(/^🔴 \*Open\*.*full\.$/s)]);
    expect(slack.replies(slack.heads()[0])).toHaveLength(1);
  });

  it("in several messages when it is long, below a head that can still be updated", async () => {
    scriptModel([{ text: "A line of the diagnosis.\n".repeat(400) }]);
    const agent = await install();
    await agent.diagnose("DiskFull");
    await agent.fire("DiskFull", { status: "resolved" });
    await delivered(agent);
    expect(slack.heads().map(({ text }) => text.slice(0, 1))).toEqual(["✅"]);
    expect(
      slack.messages
        .map(({ text }) => text)
        .join("\n")
        .match(/A line/g),
    ).toHaveLength(400);
  });

  it("as text when Slack refuses its blocks", async () => {
    scriptModel([{ text: "Run `ls` on **a** with *.log and *.tmp" }]);
    slack.fault = async (request, answer) =>
      isPost(request) && (await request.clone().json()).blocks
        ? Response.json({ ok: false, error: "invalid_blocks" })
        : answer();
    await (await install()).diagnose("DiskFull");
    expect(requestsTo("slack.com")).toHaveLength(2);
    expect(slack.messages).toMatchObject([{ text: expect.stringMatching(/\*\.log and \*\.tmp/) }]);
  });
});

it("a thread's head shows the latest state, although Slack's answer to an earlier update was lost", async () => {
  const agent = await install();
  await agent.diagnose("DiskFull");
  await agent.fire("DiskFull", { status: "resolved" });
  await agent.diagnose("DiskFull");
  await delivered(agent);
  slack.fault = async (request, answer) => {
    const response = await answer();
    return request.url.endsWith("chat.update") ? new Response("", { status: 500 }) : response;
  };
  await agent.fire("DiskFull", { status: "resolved" });
  await until(() => slack.heads()[0].text.startsWith("✅"));
  await until(async () => (await agent.incidents())[0].slack_failure);
  slack.fault = undefined;
  await agent.diagnose("DiskFull");
  await delivered(agent);
  expect(slack.heads()[0].text).toMatch(/^🔴 \*Reopened/);
});

describe("an answer passes the checks", () => {
  const INVENTED = { text: "The log says `disk quota exceeded on /dev/sda1`." };

  it("and is written again when its evidence is invented", async () => {
    scriptModel(({ messages }) =>
      JSON.stringify(messages).includes("UZ-TOOL-009") ? { text: DIAGNOSIS } : INVENTED,
    );
    const event = await (await install({ evidence: "checked" })).diagnose("DiskFull");
    expect(event.trail.map(({ status }) => status)).toEqual(["denied", "ok"]);
    expect([slack.messages.length, answers().length]).toEqual([1, 1]);
  });

  it("or the run fails, which opens the thread in place of a notice", async () => {
    model = scriptModel([INVENTED]);
    const agent = await install({ evidence: "checked" });
    const event = await agent.diagnose("DiskFull");
    expect(event).toMatchObject({ status: "agent_error", error: { code: "UZ-RUN-005" } });
    expect(model.requests).toHaveLength(3);
    await delivered(agent);
    expect(slack.messages).toMatchObject([
      { text: expect.stringMatching(/DiskFull.*could not finish.*retry/s) },
    ]);
  });

  it("and a title from the sender cannot ping or link", async () => {
    await (await install()).diagnose("<!channel> <https://evil.test|click>");
    expect(slack.heads()[0].text).toContain("&lt;!channel&gt; &lt;https://evil.test|click&gt;");
  });
});

describe("people in Slack", () => {
  it("are answered only when they mention the app, and belong to the organisation", async () => {
    const agent = await install();
    await agent.diagnose("DiskFull");
    const [head] = slack.heads();
    const outsider = { team: "T0THEIRS", user_team: "T0THEIRS", envelope: { is_ext_shared_channel: true } };
    expect(await agent.say(head, "I am on it.")).toMatchObject({
      status: "ignored",
      cause: expect.stringMatching(/mention/),
    });
    expect(await agent.say(head, ASK, outsider)).toMatchObject({
      status: "ignored",
      cause: expect.stringMatching(/another/),
    });
    expect(model.requests).toHaveLength(1);
  });

  it("can open an incident in a thread of their own", async () => {
    const agent = await install();
    await agent.settled((await agent.say(undefined, ASK)).event_id);
    await agent.settled((await agent.say(slack.history[0], ASK)).event_id);
    expect(slack.replies(slack.history[0])).toHaveLength(2);
    expect([slack.heads().length, (await agent.incidents()).length]).toEqual([0, 1]);
  });

  it("mark a diagnosis with a thumb and a cause, which the next run is told", async () => {
    const agent = await install();
    await agent.diagnose("DiskFull");
    const [head] = slack.heads();
    const item = { type: "message", channel: CHANNEL, ts: head.ts };
    await agent.fromSlack({ type: "reaction_added", user: "U0ASKER", reaction: "-1::skin-tone-3", item });
    await agent.say(
      head,
      "<@U0ZOMBIE> Cause: the inodes ran out &amp; p99 &gt; 2s on <http://db.test|db.test>, see <https://wiki.test/?a&amp;b|the wiki>",
    );
    expect((await agent.incidents())[0].feedback).toMatchObject({
      verdict: "wrong",
      cause: "the inodes ran out & p99 > 2s on db.test, see the wiki (https://wiki.test/?a&b)",
      by: "slack:U0ASKER",
    });
    expect(model.requests).toHaveLength(1);
    await agent.diagnose("DiskFull", { instances: ["web-2"] });
    expect(JSON.stringify(model.requests[1])).toContain("the inodes ran out");
  });
});

describe("an approval", () => {
  const REASON = "**The log volume is full.** A restart frees it.";

  /** The model asks for a restart with each of these texts in turn, until one is put to a person. */
  async function asked(reasons = [REASON]) {
    serve("svc.test", () => new Response("ok"));
    const restart = calls("http_request", { method: "POST", url: "https://svc.test/restart" });
    model = scriptModel((body) => {
      if (body.messages.at(-1).content.includes("since when?")) return { text: "Since noon." };
      const text = reasons[toolResults(body).length];
      return text ? { ...restart, text } : { text: DIAGNOSIS };
    });
    const agent = await install({
      evidence: "checked",
      tools: ["http_request"],
      network: { allow: ["svc.test"] },
      gates: { rules: [{ tool: "http_request" }], slack: { approvers: ["U0BOSS"] } },
    });
    const { event_id } = await agent.diagnose("DiskFull");
    const message = await until(() => slack.messages[1]);
    const [button] = message.blocks.at(-1).elements;
    const press = async (id) => {
      const payload = JSON.stringify({
        type: "block_actions",
        user: { id },
        channel: { id: CHANNEL },
        message,
        actions: [button],
      });
      const signed = await signDelivery({
        trigger: { source: "slack" },
        secret: WEBHOOK_SECRET,
        payload,
        now: Date.now(),
      });
      return agent.post("approval", signed.body, signed.headers);
    };
    const shown = () => JSON.stringify(message.blocks);
    return { agent, event_id, message, press, shown, gateId: button.value.split("/")[1] };
  }

  it("follows the diagnosis, which opens the thread and can be asked about while the run waits", async () => {
    const { agent, event_id, press } = await asked();
    const [head] = slack.heads();
    expect(head.text).toMatch(/^🔴 .*\n\n\*The log volume is full\.\* A restart frees it\.$/);
    await agent.settled((await agent.say(head, ASK)).event_id);
    expect(JSON.stringify(model.requests.at(-1))).toMatch(/log volume is full.*approval of http_request/);

    await agent.crash();
    await press("U0BOSS");
    expect((await agent.finished(event_id)).status).toBe("processed");
    const [{ diagnosis, latest_answer, findings }] = await agent.incidents();
    expect([diagnosis.text, latest_answer.text, findings.length]).toEqual([REASON, DIAGNOSIS, 3]);
    expect(slack.messages.filter(({ text }) => text.includes("log volume"))).toEqual([head]);
  });

  it("is put to nobody beside an invented quote", async () => {
    await asked(["The log says `disk quota exceeded on /dev/sda1`.", REASON]);
    expect(toolResults(model.requests[1])[0]).toMatch(/UZ-TOOL-009: Nobody was asked.*quota exceeded/s);
    expect(JSON.stringify(slack.messages)).not.toContain("quota exceeded");
    expect((await until(async () => (await tenant.ok("GET", "~/approvals")).items[0])).reason).toBe(REASON);
  });

  it("is asked in the thread, and its buttons give way to who decided", async () => {
    const { agent, event_id, message, press, shown } = await asked();
    expect(message.thread_ts).toBe(slack.heads()[0].ts);
    expect(shown()).toContain("url: https://svc.test/restart");

    expect((await press("U0OTHER")).status).toBe(200);
    expect(await until(() => slack.ephemeral[0])).toMatchObject({
      user: "U0OTHER",
      text: expect.stringMatching(/may not decide/),
    });
    expect(requestsTo("svc.test")).toEqual([]);
    await press("U0BOSS");
    await agent.finished(event_id);
    await until(() => !shown().includes("button"));
    expect(shown()).toMatch(/Approved by .*U0BOSS/);
    expect(shown()).not.toContain("log volume");
    await press("U0BOSS");
    await until(() => slack.ephemeral[1]);
    expect([requestsTo("svc.test").length, slack.heads().length, answers().length]).toEqual([1, 1, 1]);
  });

  it("that timed out is asked again by a retry, which posts no text twice", async () => {
    const { agent, event_id } = await asked();
    await passTime(3_601_000);
    expect((await agent.finished(event_id)).error.code).toBe("UZ-RUN-009");
    await agent.retry();
    const asks = () => slack.messages.filter(({ text }) => text.includes("asks for approval"));
    await until(() => asks().length === 2);
    await delivered(agent);
    expect(answers()).toHaveLength(1);
    expect(slack.messages.filter(({ text }) => text.includes("A restart frees it"))).toHaveLength(1);
  });

  it("that a retry gets approved is followed by a new answer", async () => {
    const { agent, event_id } = await asked();
    await passTime(3_601_000);
    await agent.finished(event_id);
    await agent.retry();
    const { gate_id } = await until(async () => (await tenant.ok("GET", "~/approvals")).items[0]);
    const told = scriptModel(() => ({ text: "The restart has now freed it." }));
    await tenant.ok("POST", `~/approvals/${gate_id}:approve`, {});
    expect((await agent.finished(event_id)).response_text).toBe("The restart has now freed it.");
    expect(told.requests.map(({ messages }) => messages.at(-1).content)).toEqual([
      expect.stringMatching(/since approved them.*http_request: ok/s),
    ]);
    await delivered(agent);
    expect(slack.messages.at(-1).text).toContain("has now freed it");
    expect(requestsTo("svc.test")).toHaveLength(1);
  });

  it("shows a decision that was made elsewhere", async () => {
    const { gateId, shown } = await asked();
    await tenant.ok("POST", `~/approvals/${gateId}:deny`, { reason: "Not at peak." });
    await until(() => !shown().includes("button"));
    expect(shown()).toMatch(/Denied by .*@example\.com.*Not at peak/);
  });
});

describe("a question that arrives before Slack has confirmed the thread", () => {
  const down = () => new Response("", { status: 503 });

  /** Slack takes the thread's first message, loses its answer, and stays down. */
  async function agentInDoubt() {
    slack.fault = (request, answer) => (isPost(request) ? answer().then(down) : down());
    const agent = await install();
    await agent.diagnose("DiskFull");
    return agent;
  }
  const knewDiagnosis = () => JSON.stringify(model.requests.at(-1).messages).includes(DIAGNOSIS);

  it.each([
    ["joins the incident, if it is in that thread", () => slack.heads()[0], 1],
    ["opens its own, if it is in another", () => ({ ts: `${Math.floor(Date.now() / 1000)}.999999` }), 2],
  ])("%s", async (_, thread, incidents) => {
    const agent = await agentInDoubt();
    const { event_id } = await agent.say(thread(), ASK);
    slack.fault = undefined;
    await passTime(20_000);
    expect(await agent.finished(event_id)).toMatchObject({ status: "processed" });
    expect(await agent.incidents()).toHaveLength(incidents);
    expect(knewDiagnosis()).toBe(incidents === 1);
  });

  it("runs by itself after ten minutes in which Slack stays down", async () => {
    const agent = await agentInDoubt();
    slack.fault = down;
    const { event_id } = await agent.say(slack.heads()[0], ASK);
    await passTime(10 * 60_000);
    expect(await agent.finished(event_id)).toMatchObject({ status: "processed" });
  });
});

describe("a storm", () => {
  /** Slack takes one message a second. Returns the times of the posts that it refused. */
  function limitRate(retryAfter = 1) {
    const refused = [];
    let freeAt = 0;
    slack.fault = (request, answer) => {
      if (!isPost(request)) return answer();
      if (Date.now() >= freeAt) {
        freeAt = Date.now() + 1000;
        return answer();
      }
      refused.push(Date.now());
      const headers = { "retry-after": String(retryAfter) };
      return Response.json({ ok: false, error: "ratelimited" }, { status: 429, headers });
    };
    return refused;
  }

  async function storm(count) {
    const agent = await install({ budget: { daily_dollars: 100 } });
    for (let n = 0; n < count; n++) await agent.fire(`Alert${n}`);
    await until(() => model.requests.length === count);
    await agent.allFinished();
    return agent;
  }
  const titles = () => slack.heads().map(({ text }) => /Alert\d+/.exec(text)[0]);

  it("of 200 incidents gets each thread once, at Slack's rate, and a question goes first", async () => {
    const refused = limitRate();
    const agent = await storm(200);
    const [head] = slack.heads();
    await agent.settled((await agent.say(head, ASK)).event_id);
    await passTime(5000);
    expect(slack.replies(head)).toHaveLength(1);

    await agent.crash();
    await passTime(270_000);
    expect([titles().length, new Set(titles()).size]).toEqual([200, 200]);
    expect(refused.length).toBeLessThan(40);
    expect((await agent.incidents()).filter(({ slack_failure }) => slack_failure)).toEqual([]);
  }, 240_000);

  it("sends nothing until Retry-After has passed", async () => {
    limitRate(120);
    await storm(12);
    const sent = requestsTo("slack.com").length;
    await passTime(60_000);
    expect(requestsTo("slack.com")).toHaveLength(sent);
    await passTime(80_000);
    expect(new Set(titles()).size).toBe(12);
  });

  it("does not sit out a long backoff once Slack takes a message again", async () => {
    slack.fault = () => new Response("", { status: 503 });
    const agent = await storm(12);
    await agent.inside(({ sql }) =>
      sql.exec("UPDATE errands SET attempts = 10, due_at = ?", Date.now() + 3_600_000).toArray(),
    );
    await passTime(10_000);
    limitRate();
    await agent.diagnose("Alert0", { instances: ["web-2"] });
    await passTime(30_000);
    expect([titles().length, new Set(titles()).size]).toEqual([12, 12]);
  });
});
