import { beforeEach, describe, expect, it } from "vitest";
import { slackStandIn } from "../../cli/demo/stand-ins/slack.ts";
import { FAILED_RUN, passTime, until } from "./support/agent.ts";
import { calls, requestsTo, scriptModel, serve } from "./support/outside.ts";
import { pagerOf } from "./support/pager.ts";
import { newTenant, renewed, WEBHOOK_SECRET } from "./support/tenant.ts";
import { BILLING, settledBalance } from "./support/wallet.ts";

const HTTP = { tools: ["http_request"], network: { allow: ["svc.test"] } };
const POST = calls("http_request", { method: "POST", url: "https://svc.test/refund", body: "42" });
const DONE = { text: "Done." };
const BROKE = { budget: { daily_dollars: 0.000001 } };
const GITHUB = { triggers: [{ type: "webhook", source: "github", credential_name: "hook" }] };
const badKey = () => new Response("Bad key.", { status: 401 });

let tenant;
beforeEach(async () => {
  tenant = await renewed(await newTenant());
  serve("svc.test", () => new Response("ok"));
});

const run = async (agent, ...delivery) => agent.settled((await agent.deliver(...delivery)).body.event_id);
const sameDelivery = [FAILED_RUN, { headers: { "x-github-delivery": "one" } }];
const retried = async (agent, { event_id }) => (await agent.retry({ event_id })) && agent.settled(event_id);
const refusal = async (agent, body) => (await tenant.api("POST", `${agent.path}/retries`, body)).body;

describe("retry", () => {
  it("goes on from the journal, repeats no write, and charges each token once", async () => {
    scriptModel([POST, badKey]);
    const agent = await tenant.installOnGithub(HTTP);
    const failure = await run(agent, ...sameDelivery);
    const hint = `zombiectl retry ${agent.name} ${failure.event_id}`;
    expect(failure).toMatchObject({
      status: "agent_error",
      can_retry: true,
      next_step: expect.stringContaining(hint),
    });
    expect((await agent.deliver(...sameDelivery)).body.next_step).toContain(hint);
    await settledBalance(tenant);

    const model = scriptModel([POST, DONE]);
    const event = await retried(agent, failure);
    expect(event).toMatchObject({
      status: "processed",
      trail: [{ status: "ok" }],
      retried_at: expect.any(Number),
    });
    expect([requestsTo("svc.test").length, model.requests.length]).toEqual([1, 1]);
    expect((await agent.events("status=processed")).map(({ event_id }) => event_id)).toEqual([
      failure.event_id,
    ]);
    await settledBalance(tenant);
    expect((await tenant.ok("GET", `${BILLING}/charges`)).items).toMatchObject([
      { credit_deducted_nanos: event.cost_nanos },
    ]);
    expect(await agent.show()).toMatchObject({
      events_processed: 1,
      budget: { daily_used_dollars: event.cost_nanos / 1e9 },
    });
  });

  it("counts an event once, even if it failed before its run could begin", async () => {
    scriptModel([DONE]);
    const key = {
      provider: "mine",
      base_url: "https://model.test/v1",
      model: "mine-1",
      api_key: "key-of-mine-1",
    };
    await tenant.credential("mine", { ...key, input_price: 1, output_price: 1, context_tokens: 100_000 });
    const agent = await tenant.installOnGithub({ provider: "mine" });
    await tenant.ok("DELETE", "~/credentials/mine");
    const failure = await run(agent);
    expect((await retried(agent, failure)).status).toBe("agent_error");

    await agent.reinstall(GITHUB);
    expect((await retried(agent, failure)).status).toBe("processed");
    expect((await agent.show()).events_processed).toBe(1);
  });

  it("takes up 1,000 events in one request, once their budget is raised", async () => {
    const model = scriptModel([DONE]);
    const agent = await tenant.installOnGithub(BROKE);
    await agent.setStatus("stopped");
    await agent.inside(({ sql }) => {
      const rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)";
      const envelope = '{"type":"cron","actor":"cron:* * * * *"}';
      sql.exec(
        `${rows} INSERT INTO events (is_open, seq, created_at, stage, size, envelope, request) SELECT 1, 1e8 + i, ?, 3, 2, ?, '{}' FROM n`,
        Date.now(),
        envelope,
      );
    });
    await agent.crash();
    await agent.setStatus("active");
    await until(async () => (await agent.show()).events_processed === 1000);
    await agent.reinstall({ ...GITHUB, budget: { daily_dollars: 4 } });
    expect((await tenant.ok("GET", "~/retriable?code=UZ-ZMB-001")).items).toMatchObject([
      { name: agent.name, count: 1000 },
    ]);
    expect((await agent.retry({ code: "UZ-ZMB-003" })).count).toBe(0);

    expect(await agent.retry()).toMatchObject({ count: 1000, left: 0, payload_gone: 0 });
    await until(async () => (await agent.show()).backlog < 500);
    await until(() => model.requests.length === 1000);
    expect((await agent.retry()).count).toBe(0);
  });

  it("runs a backlog whose credential was deleted and added again", async () => {
    scriptModel([DONE]);
    await tenant.credential("svc", { token: "svc-token-3d81f0", host: "svc.test" });
    const agent = await tenant.install({ ...HTTP, credentials: ["svc"] });
    await tenant.ok("DELETE", "~/credentials/svc");
    const failure = await agent.steer();
    expect(failure.error.code).toBe("UZ-ZMB-003");
    await tenant.credential("svc", { token: "svc-token-77a0c2", host: "svc.test" });
    expect((await retried(agent, failure)).status).toBe("processed");
  });

  it("makes a required post again that Slack had refused, and nothing that had worked", async () => {
    const token = "xoxb-test-token-1234";
    await tenant.credential("slack", { bot_token: token });
    const channels = {};
    const slack = serve("slack.com", slackStandIn({ token, channels }));
    scriptModel([POST, calls("slack_post_message", { channel: "#ops", text: "Refunded." }), DONE]);
    const keys = { skills: ["slack"], credentials: ["slack"], require: ["slack.post_message"] };
    const agent = await tenant.install({ ...HTTP, ...keys, network: { allow: ["svc.test", "slack.com"] } });
    const failure = await agent.steer();
    expect(failure.error.code).toBe("UZ-RUN-005");

    channels.C0OPS = "ops";
    const event = await retried(agent, failure);
    expect(event.trail.map(({ status }) => status)).toEqual(["ok", "error", "ok"]);
    expect([event.status, requestsTo("svc.test").length, slack.messages.length]).toEqual(["processed", 1, 1]);
  });

  it("under a version with a smaller context still repeats no write", async () => {
    const usage = { input: 20_000, output: 10 };
    const read = { ...calls("http_request", { url: "https://svc.test/" }), usage };
    scriptModel([read, { ...POST, usage }, badKey]);
    const agent = await tenant.install(HTTP);
    const failure = await agent.steer();
    await agent.reinstall({ ...HTTP, context: { context_cap_tokens: 21_000 } });
    const model = scriptModel(() => DONE);
    const event = await retried(agent, failure);
    await agent.settled(event.checkpoint_id);
    expect(JSON.stringify(model.requests.at(-1).messages), "the hand-over names the write").toContain(
      "svc.test/refund",
    );
  });

  it("leaves out what is older than `since`, what a person denied, and what succeeded", async () => {
    scriptModel([DONE]);
    const agent = await tenant.installOnGithub({ ...BROKE, gates: { rules: [{ tool: "chat" }] } });
    const old = await run(agent);
    await passTime(25 * 3_600_000);
    const denied = await agent.steer();
    const [{ gate_id }] = (await tenant.ok("GET", "~/approvals")).items;
    await tenant.ok("POST", `~/approvals/${gate_id}:deny`, {});
    await agent.finished(denied.event_id);

    expect((await agent.retry({ dry_run: true })).count).toBe(0);
    expect((await agent.retry({ dry_run: true, since: "2d" })).events).toMatchObject([
      { event_id: old.event_id },
    ]);
    expect((await refusal(agent, { code: "UZ-ZMB-01" })).detail).toMatch(/not an error code/);
    expect((await retried(agent, denied)).status, "asked for by its id, it asks again").toBe(
      "awaiting_approval",
    );
    expect((await refusal(agent, { event_id: denied.event_id })).detail).toMatch(/has not finished/);
  });

  it("of an event whose payload is gone says so and changes nothing; failed events are pruned last", async () => {
    scriptModel(({ messages }) => (JSON.stringify(messages).includes("doomed") ? badKey() : DONE));
    const agent = await tenant.install();
    const [failure, success] = [await agent.steer("doomed"), await agent.steer("fine")];
    const isHeld = async ({ event_id }) =>
      (await tenant.api("GET", `${agent.path}/events/${event_id}/recording`)).status === 200;
    const pruneTo = async (kept) => {
      await agent.events();
      await agent.inside(({ sql }) => {
        const get = () =>
          sql.exec("SELECT 1 FROM events WHERE size > 0").toArray().length > kept ? 2 ** 29 : 0;
        Object.defineProperty(sql, "databaseSize", { get, configurable: true });
      });
      await agent.reinstall({}, `Edition ${kept}.`);
      await passTime(20_000);
    };
    await pruneTo(1);
    expect([await isHeld(failure), await isHeld(success)]).toEqual([true, false]);

    await pruneTo(0);
    const before = await agent.stored("events");
    expect(await refusal(agent, { event_id: failure.event_id })).toMatchObject({
      error_code: "UZ-ZMB-012",
      detail: expect.stringMatching(/no payload.*nothing was changed/),
    });
    expect(await agent.retry()).toMatchObject({ count: 0, payload_gone: 1 });
    expect(await agent.stored("events")).toEqual(before);
  });

  it("hands a result on again that its target had refused", async () => {
    const paged = await pagerOf(tenant);
    scriptModel([DONE]);
    const agent = await tenant.install({ chain: ["later"] });
    await agent.steer();
    await until(() => paged().length);
    const later = await tenant.install({ name: "later" });
    expect((await agent.retry()).count).toBe(1);
    await until(async () => (await later.events("status=processed")).length === 1);
    expect(requestsTo("model.test")).toHaveLength(2);
  });
});

describe("a delivery that a stopped agent refused", () => {
  async function refusedBy(agent, ...delivery) {
    await agent.setStatus("stopped");
    await agent.deliver(...delivery);
    await agent.setStatus("active");
    return (await agent.events("status=refused"))[0];
  }

  it("although Slack got 200, is listed and run by `retry`", async () => {
    const model = scriptModel([DONE]);
    await tenant.credential("slack", { webhook_secret: WEBHOOK_SECRET });
    const agent = await tenant.install({ triggers: [{ type: "webhook", source: "slack" }] });
    const mention = {
      type: "event_callback",
      event_id: "Ev1",
      event: { type: "app_mention", channel: "C1", ts: "1.1", text: "Hi" },
    };
    const { event_id } = await refusedBy(agent, mention, { source: "slack" });
    expect((await tenant.ok("GET", "~/retriable")).items).toMatchObject([
      { events: [{ event_id, code: "UZ-WH-003" }] },
    ]);
    await agent.retry();
    expect((await agent.settled(event_id)).status).toBe("processed");
    expect([model.requests.length, (await agent.show()).events_processed]).toEqual([1, 1]);
  });

  it.each([
    ["retried, then redelivered", ["retry", "deliver"]],
    ["redelivered, then retried", ["deliver", "retry"]],
    ["replayed live, then redelivered and retried", ["replay", "deliver", "retry"]],
  ])("runs once when it is %s", async (_, order) => {
    scriptModel([POST, DONE]);
    const agent = await tenant.installOnGithub(HTTP);
    const { event_id } = await refusedBy(agent, ...sameDelivery);
    const steps = {
      retry: () => agent.retry(),
      deliver: () => agent.deliver(...sameDelivery),
      replay: () => tenant.ok("POST", `${agent.path}/events/${event_id}/replay`, { live: true }),
    };
    for (const step of order) await steps[step]();
    await until(async () => (await agent.events("status=received")).length === 0);
    expect(requestsTo("svc.test")).toHaveLength(1);
  });

  it("is not run if the triggers would not have wanted it, and a burst is coalesced", async () => {
    const model = scriptModel([DONE]);
    const agent = await tenant.installOnGithub({}, { coalesce: { quiet: "30s" } });
    await agent.setStatus("stopped");
    for (const action of ["completed", "requested", "completed", "completed"])
      await agent.deliver({ ...FAILED_RUN, action });
    await agent.setStatus("active");
    expect((await agent.retry()).count).toBe(3);
    await until(async () => (await agent.events("status=processed")).length);
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].messages[1].content).toContain("3 deliveries");
  });
});
