import { env } from "cloudflare:workers";
import { beforeEach, describe, expect, it } from "vitest";
import { passTime, until } from "./support/agent.ts";
import { installOnCall, serveSlack, storeCredentials, TRIGGERS } from "./support/incidents.ts";
import { barrier, calls, scriptModel, serve, toolResults } from "./support/outside.ts";
import { newTenant, renewed } from "./support/tenant.ts";
import { settledBalance } from "./support/wallet.ts";

const HOUR = 3_600_000;
const DIAGNOSIS = "The disk of web-1 is full.";
const HTTP = { tools: ["http_request"], network: { allow: ["svc.test"] } };
const ASK = "<@U0ZOMBIE> since when?";

let tenant;
let slack;
beforeEach(async () => {
  tenant = await renewed(await newTenant());
  await storeCredentials(tenant);
  slack = serveSlack();
});

const install = (keys) => installOnCall(tenant, slack, keys);
const latest = ({ messages }) => JSON.stringify(messages.findLast(({ role }) => role === "user").content);
const textsOf = (messages) => messages.map(({ text }) => text);
const isAsked = (body) => latest(body).includes("A person is asking");

describe("an incident", () => {
  it("keeps one thread from the first alert to its end, and reopens it", async () => {
    const model = scriptModel((body) => ({ text: isAsked(body) ? "Since 10:00." : DIAGNOSIS }));
    const agent = await install();
    const first = await agent.diagnose("DiskFull");
    const [head] = slack.heads();
    expect(head.text).toBe(
      `🔴 *Open* · DiskFull · <https://zombies.test/w/${tenant.workspaceId}/agents/${agent.name}/runs/${first.event_id}|See the run>\n\n${DIAGNOSIS}`,
    );
    expect(first.trail).toMatchObject([{ name: "slack.post_message", status: "ok" }]);

    expect(await agent.fire("DiskFull")).toMatchObject({
      status: "duplicate",
      cause: expect.stringMatching(/reminder/),
    });
    const answer = await agent.settled((await agent.say(head, ASK)).event_id);
    expect(answer.incident_id).toBe(first.incident_id);
    expect(model.requests).toHaveLength(2);
    expect(JSON.stringify(model.requests[1])).toContain(DIAGNOSIS);
    await until(() => slack.history[0].reactions?.includes("eyes"));

    expect(await agent.fire("DiskFull", { status: "resolved" })).toMatchObject({ status: "noted" });
    await until(() => head.text.startsWith("✅ *Resolved after"));
    expect(head.text).toContain(DIAGNOSIS);
    expect(model.requests).toHaveLength(2);

    await agent.diagnose("DiskFull");
    await until(() => head.text.startsWith("🔴 *Reopened*"));
    expect(slack.heads()).toHaveLength(1);
    expect(textsOf(slack.replies(head))).toEqual([
      "Since 10:00.",
      expect.stringMatching(/^✅ Resolved after [\d.]+s\.$/),
      "🔴 It is firing again.",
      DIAGNOSIS,
    ]);
    const query = env.DB.prepare("SELECT state, thread_ts FROM incidents WHERE zombie_id = ?").bind(agent.id);
    await until(async () => (await query.first()).state === "reopened");
    expect((await query.all()).results).toEqual([{ state: "reopened", thread_ts: head.ts }]);
  });

  it("closes after close_after, and the next alert opens another", async () => {
    scriptModel([{ text: DIAGNOSIS }]);
    const agent = await install({ incidents: { slack: "#incidents", close_after: "1h" } });
    await agent.diagnose("DiskFull");
    await passTime(HOUR + 1000);
    await until(() => slack.heads()[0].text.startsWith("⚪ *Closed"));
    await agent.diagnose("DiskFull");
    expect(slack.heads()).toHaveLength(2);
    expect((await agent.incidents()).map(({ state }) => state)).toEqual(["closed", "open"]);
  });

  it("posts nothing when there is nothing new, which also satisfies `require`", async () => {
    const model = scriptModel((body) => ({ text: /web-2/.test(latest(body)) ? "NOTHING_NEW" : DIAGNOSIS }));
    const agent = await install({ require: ["slack.post_message"] });
    await agent.diagnose("DiskFull");
    const second = await agent.diagnose("DiskFull", { instances: ["web-1", "web-2"] });
    expect(second).toMatchObject({ status: "processed", response_text: "Nothing new to say.", trail: [] });
    expect(slack.messages).toHaveLength(1);
    expect(model.requests).toHaveLength(2);
  });

  it("begins each prompt as the last one began, within a bounded size", async () => {
    const model = scriptModel([{ text: "word ".repeat(500) }]);
    const agent = await install();
    for (let count = 0; count < 14; count++)
      await agent.diagnose("DiskFull", { instances: [`web-${count}`] });
    const starts = model.requests.map(({ messages }) => JSON.stringify(messages.slice(0, -1)).slice(0, -1));
    const misses = starts.filter((start, index) => index > 0 && !start.startsWith(starts[index - 1]));
    expect(misses.length).toBeLessThanOrEqual(2);
    expect(Math.max(...starts.map(({ length }) => length)) - starts[0].length).toBeLessThan(28_000);
    expect(starts.at(-1)).toContain("web-0");
  });

  it("lets a later run search and quote what an earlier one read", async () => {
    const line = "write /var/log/app.log: no space left on device";
    serve("svc.test", () => new Response(`${"all is well\n".repeat(5000)}${line}\n`));
    const read = calls("http_request", { method: "GET", url: "https://svc.test/log" });
    const search = calls("result_search", { id: "e1:r1", query: "space" });
    const model = scriptModel((body) => {
      if (toolResults(body).length === 0) return isAsked(body) ? search : read;
      return { text: isAsked(body) ? `It says \`${line}\`.` : DIAGNOSIS };
    });
    const agent = await install({ ...HTTP, evidence: "checked" });
    await agent.diagnose("DiskFull");
    const answer = await agent.settled((await agent.say(slack.heads()[0], ASK)).event_id);
    expect(JSON.stringify(model.requests[2])).toContain("e1:r1");
    expect(answer.trail.map(({ status }) => status)).toEqual(["ok", "ok"]);
    expect(slack.messages[1].text).toContain(line);
  });

  it("stands alone, and says so, when its key expression fails", async () => {
    scriptModel([{ text: DIAGNOSIS }]);
    const incident = { key: "payload.commonLabels.service" };
    const agent = await install({ triggers: [{ ...TRIGGERS[0], incident }] });
    const events = [await agent.diagnose("A"), await agent.diagnose("B")];
    expect(events[0].cause).toMatch(/`incident.key`.*failed on this payload/);
    expect(events[0].incident_id).not.toBe(events[1].incident_id);
    expect(textsOf(slack.heads())).toEqual(Array(2).fill(expect.stringContaining("It stands alone")));
  });

  it("is taken up in order by `retry` after a stop, with its resolution", async () => {
    const model = scriptModel([{ text: DIAGNOSIS }]);
    const agent = await install();
    await agent.setStatus("stopped");
    for (const status of ["firing", "firing", "resolved"]) await agent.fire("DiskFull", { status });
    await agent.setStatus("active");
    expect((await agent.retry()).count).toBe(3);
    await agent.allFinished();
    await until(() => slack.heads()[0].text.startsWith("✅"));
    expect([model.requests.length, slack.heads().length]).toEqual([1, 1]);
  });

  it.each([
    ["resolved", "firing", "open"],
    ["firing", "resolved", "resolved"],
  ])("is not changed by a retried %s that a later %s has outdated", async (refused, later, state) => {
    scriptModel([{ text: DIAGNOSIS }]);
    const agent = await install();
    await agent.diagnose("DiskFull");
    await agent.setStatus("stopped");
    await agent.fire("DiskFull", { status: refused, instances: ["web-2"] });
    await agent.setStatus("active");
    await passTime(1000);
    await agent.fire("DiskFull", { status: later });
    expect((await agent.retry()).count).toBe(1);
    await agent.allFinished();
    expect(await agent.incidents()).toMatchObject([{ state }]);
  });

  it.each([
    ["none was known", [], ["resolved"], "resolved"],
    ["it was already resolved", ["firing", "resolved"], ["resolved"], "resolved"],
    ["it then fired again", [], ["resolved", "firing"], "open"],
  ])("heeds a recovery that came before its alert was retried, when %s", async (_, before, after, state) => {
    scriptModel([{ text: DIAGNOSIS }]);
    const agent = await install();
    const fireEach = async (statuses, instance) => {
      for (const status of statuses) {
        await agent.fire("DiskFull", { status, instances: [instance] });
        await passTime(1000);
      }
    };
    await fireEach(before, "web-1");
    await agent.setStatus("stopped");
    await fireEach(["firing"], "web-2");
    await agent.fire("QueueLong");
    await agent.setStatus("active");
    await fireEach(after, "web-3");
    expect((await agent.retry()).count).toBe(2);
    await agent.allFinished();
    expect((await agent.incidents()).map((incident) => incident.state)).toEqual([state, "open"]);
    await until(() => slack.heads().length === 2);
    const head = () => slack.heads().find(({ text }) => text.includes("DiskFull"));
    await until(() => head().text.startsWith("✅") === (state === "resolved"));
  });

  it("is joined at the `retry`, so that a resolution which arrives before the run still finds it", async () => {
    scriptModel([{ text: DIAGNOSIS }]);
    const agent = await install();
    await agent.setStatus("stopped");
    await agent.fire("DiskFull");
    await agent.retry();
    expect(await agent.incidents()).toMatchObject([{ state: "open" }]);
  });

  it("gets no answer to a stranger, or to mere talk, through a `retry` after a stop", async () => {
    const model = scriptModel([{ text: DIAGNOSIS }]);
    const agent = await install();
    await agent.diagnose("DiskFull");
    await agent.setStatus("stopped");
    await agent.say(slack.heads()[0], "I am on it.");
    await agent.say(slack.heads()[0], "<@U0ZOMBIE> what is in the logs?", {
      team: "T0THEIRS",
      user_team: "T0THEIRS",
    });
    await agent.setStatus("active");
    await agent.retry();
    await agent.allFinished();
    expect(model.requests).toHaveLength(1);
  });

  it("is shared by the runs of a scheduled check, and resolved when it finds nothing", async () => {
    let errors = 9;
    serve("svc.test", () => Response.json({ errors }));
    scriptModel([{ text: DIAGNOSIS }]);
    const gather = { health: { tool: "http_request", with: { method: "GET", url: "https://svc.test/" } } };
    const check = { type: "cron", schedule: "0 * * * *", message: "Errors?", gather };
    const agent = await install({
      ...HTTP,
      triggers: [{ ...check, only_if: "gathered.health.body.errors > 0" }],
    });
    for (const count of [1, 2]) {
      await passTime(HOUR);
      await until(() => slack.messages.length === count);
    }
    errors = 0;
    await passTime(HOUR);
    await until(() => slack.heads()[0].text.startsWith("✅"));
    expect([slack.heads().length, (await agent.incidents()).length]).toEqual([1, 1]);
  });

  it("is named after the agent when its schedule has no message", async () => {
    scriptModel([{ text: DIAGNOSIS }]);
    const agent = await install({ triggers: [{ type: "cron", schedule: "0 * * * *" }] });
    await passTime(HOUR);
    await until(() => slack.messages.length === 1);
    expect(await agent.incidents()).toMatchObject([{ title: `Scheduled run of ${agent.name}` }]);
    await agent.setStatus("stopped");
  });

  it("gets a dry replay that posts nothing, and a live one in its thread", async () => {
    scriptModel([{ text: DIAGNOSIS }]);
    const agent = await install();
    const { event_id } = await agent.diagnose("DiskFull");
    const replay = async (live) =>
      agent.finished((await tenant.ok("POST", `${agent.path}/events/${event_id}/replay`, { live })).event_id);
    expect((await replay(false)).trail).toMatchObject([{ name: "slack.post_message", status: "simulated" }]);
    expect(slack.messages).toHaveLength(1);
    await replay(true);
    expect(textsOf(slack.replies(slack.heads()[0]))).toEqual([DIAGNOSIS]);
  });
});

describe("incidents side by side", () => {
  it("run up to `parallel` at once, each in order, and a question waits for none of the others", async () => {
    const held = barrier();
    const model = scriptModel(async (body) => {
      if (/Slow/.test(latest(body))) await held.wait();
      return {
        text: `Seen ${latest(body)
          .match(/web-\d/g)
          ?.at(-1)}.`,
      };
    });
    const agent = await install({ incidents: { slack: "#incidents", parallel: 3 } });
    await agent.diagnose("Quick");
    for (const instance of ["web-1", "web-2"])
      for (const name of ["Slow1", "Slow2", "Slow3", "Slow4"])
        await agent.fire(name, { instances: [instance] });
    await until(() => held.arrivals === 3);

    expect((await agent.settled((await agent.say(slack.heads()[0], ASK)).event_id)).status).toBe("processed");
    expect((await agent.steer("Hello.")).status).toBe("processed");
    expect(held.arrivals).toBe(3);
    held.open();
    await agent.allFinished();
    const threads = slack.heads().slice(1);
    expect(threads.map((head) => [head.text.split("\n\n")[1], ...textsOf(slack.replies(head))])).toEqual(
      Array(4).fill(["Seen web-1.", "Seen web-2."]),
    );
    expect(model.requests).toHaveLength(11);
    await settledBalance(tenant);
  });

  it("stay under the daily cap together", async () => {
    scriptModel(async () => {
      await scheduler.wait(30);
      return { text: DIAGNOSIS, usage: { input: 500, output: 4000 } };
    });
    const agent = await install({ budget: { daily_dollars: 0.1 } });
    await Promise.all(Array.from({ length: 24 }, (_, index) => agent.fire(`Alert${index}`)));
    await agent.allFinished();
    const events = await agent.events();
    expect(new Set(events.map(({ status }) => status))).toEqual(new Set(["processed", "agent_error"]));
    expect(events.reduce((sum, { cost_nanos }) => sum + cost_nanos, 0)).toBeLessThanOrEqual(1e8);
    await settledBalance(tenant);
  });

  it("tell a person once that the provider is down, and answer after the earlier alert", async () => {
    let isDown = false;
    scriptModel((body) =>
      isDown ? new Response("Trouble.", { status: 503 }) : { text: isAsked(body) ? "Answer." : DIAGNOSIS },
    );
    const agent = await install();
    await agent.diagnose("DiskFull");
    const [head] = slack.heads();
    isDown = true;
    const { event_id } = await agent.fire("DiskFull", { instances: ["web-2"] });
    await until(async () => (await agent.event(event_id)).waiting);
    for (const _ of [1, 2]) await agent.say(head, ASK);
    await until(() => slack.replies(head).length === 1);
    isDown = false;
    await passTime(60_000);
    await agent.allFinished();
    expect(textsOf(slack.replies(head))).toEqual([
      expect.stringContaining("provider is down"),
      DIAGNOSIS,
      "Answer.",
      "Answer.",
    ]);
  });
});
