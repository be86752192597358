import { listDurableObjectIds } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { sign } from "@octokit/webhooks-methods";
import { v7 as uuidv7 } from "uuid";
import { beforeAll, beforeEach, describe, expect, it } from "vitest";
import { slackStandIn } from "../../cli/demo/stand-ins/slack.ts";
import { explanationOf } from "../../src/wording/findings.ts";
import { FAILED_RUN, passTime, travelTo, until } from "./support/agent.ts";
import { barrier, requestsTo, scriptModel, serve } from "./support/outside.ts";
import { newTenant, request, WEBHOOK_SECRET } from "./support/tenant.ts";

const DAY = 24 * 3_600_000;
const ID = { "x-github-delivery": "delivery-1" };

let tenant;
let model;
beforeAll(async () => {
  tenant = await newTenant();
  await tenant.credential("hook", { webhook_secret: WEBHOOK_SECRET });
});
beforeEach(() => {
  model = scriptModel([{ text: "Done." }]);
});

async function githubHeaders(body, more) {
  const signature = await sign(WEBHOOK_SECRET, body);
  return {
    "x-hub-signature-256": signature,
    "x-github-event": "push",
    "x-github-delivery": crypto.randomUUID(),
    ...more,
  };
}

describe("the received bytes", () => {
  const body = '{ "m":"naïve 🛰", "n":1.0, "e":"\\u00e9\\/" }';

  it("are verified before decoding, also when they come split inside a character", async () => {
    const agent = await tenant.installOnGithub({}, { events: ["push"] });
    const bytes = new TextEncoder().encode(body);
    const cut = bytes.indexOf(0xf0) + 2;
    const pieces = ReadableStream.from([bytes.slice(0, cut), bytes.slice(cut)]);

    expect((await agent.post("github", pieces, await githubHeaders(body))).status).toBe(202);
    const changed = await agent.post("github", body.replace("1.0", "1.1"), await githubHeaders(body));
    expect(changed).toMatchObject({ status: 401, body: { error_code: "UZ-WH-010" } });
  });

  it("are unwrapped from a form after they are verified", async () => {
    const agent = await tenant.installOnGithub({}, { filter: 'payload.t == "a b+c"' });
    const form = "payload=%7B%22t%22%3A%22a+b%2Bc%22%7D";
    const headers = await githubHeaders(form, { "content-type": "application/x-www-form-urlencoded" });
    const { body } = await agent.post("github", form, headers);
    expect((await agent.settled(body.event_id)).status).toBe("processed");
  });
});

describe("a delivery that does not run", () => {
  it("to an unknown id stores nothing", async () => {
    const before = await listDurableObjectIds(env.ZOMBIE);
    expect((await request("POST", "/v1/webhooks/nonsense/github", { body: {} })).body.error_code).toBe(
      "UZ-WH-001",
    );
    expect(await listDurableObjectIds(env.ZOMBIE)).toHaveLength(before.length);

    const id = uuidv7();
    const { status, headers, body } = await request("POST", `/v1/webhooks/${id}/github`, { body: {} });
    expect([status, headers.get("content-type")]).toEqual([404, "application/problem+json"]);
    expect(body).toMatchObject({
      error: { code: "UZ-WH-001", request_id: expect.stringMatching(/^req_[\da-f]{12}$/) },
    });
    expect((await request("GET", new URL(body.docs_uri).pathname)).body).toContain('id="UZ-WH-001"');
  });

  it("is recorded with its cause and next step, and without a body when it was not verified", async () => {
    const agent = await tenant.installOnGithub();
    const answers = [
      await agent.deliver({ ...FAILED_RUN, marker: "unverified" }, { secret: "wrong" }),
      await agent.post("github", "{broken", await githubHeaders("{broken")),
      await agent.post("github", "x".repeat(1024 * 1024 + 1)),
      await agent.post("stripe", "{}"),
      await agent.deliver({ ...FAILED_RUN, workflow_run: { conclusion: "success" } }),
      await agent.deliver({ zen: "Hello." }, { event: "ping" }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([401, 400, 413, 401, 200, 200]);

    const events = (await agent.events()).reverse();
    expect(events.map(({ status, error, actor }) => [status, error?.code, actor])).toEqual([
      ["rejected", "UZ-WH-010", "webhook:github"],
      ["rejected", "UZ-WH-002", "webhook:github"],
      ["rejected", "UZ-WH-030", "webhook:github"],
      ["rejected", "UZ-WH-020", "webhook:unknown"],
      ["filtered", undefined, "webhook:github"],
      ["ignored", undefined, "webhook:github"],
    ]);
    expect(events.filter(({ cause, next_step }) => !cause || !next_step)).toEqual([]);
    expect(JSON.stringify(events)).not.toContain("unverified");
    expect(model.requests).toEqual([]);
  });

  it("is only counted when it comes in a flood", async () => {
    const agent = await tenant.installOnGithub();
    await Promise.all(Array.from({ length: 200 }, () => agent.deliver(FAILED_RUN, { secret: "wrong" })));
    const events = await agent.events();
    // The flood may straddle the end of a window.
    expect(events.length).toBeLessThanOrEqual(2);
    expect(events.reduce((sum, { count = 1 }) => sum + count, 0)).toBe(200);
  });

  it("is recorded when its filter fails", async () => {
    const agent = await tenant.installOnGithub({}, { filter: 'payload.missing.env == "prod"' });
    expect((await agent.deliver()).status).toBe(200);
    expect(await agent.events()).toMatchObject([{ status: "filtered", error: { code: "UZ-WH-040" } }]);
  });

  it("runs by the command that it names, once its filter is mended", async () => {
    scriptModel([{ text: "Done." }]);
    const trigger = { type: "webhook", source: "github", credential_name: "hook" };
    const agent = await tenant.installOnGithub({}, { filter: "payload.rate > 0.5" });
    const sent = { payload: '{"rate":"0.9"}', event: "push" };
    const { event_id, next_step } = await tenant.ok("POST", `${agent.path}/test-deliveries`, sent);
    expect(next_step).toContain(`zombiectl replay ${agent.name} ${event_id} --live`);
    expect(await agent.events()).toMatchObject([{ next_step, error: { hint: next_step } }]);

    await agent.reinstall({ triggers: [{ ...trigger, filter: "double(payload.rate) > 0.5" }] });
    const replay = await tenant.ok("POST", `${agent.path}/events/${event_id}/replay`, { live: true });
    expect((await agent.settled(replay.event_id)).status).toBe("processed");
  });
});

describe("dedupe", () => {
  it("lasts for seven days", async () => {
    const agent = await tenant.installOnGithub();
    const first = await agent.deliver(FAILED_RUN, { headers: ID });
    await agent.settled(first.body.event_id);
    const now = Date.now();

    travelTo(now + 6.9 * DAY);
    expect(await agent.deliver(FAILED_RUN, { headers: ID })).toMatchObject({
      status: 200,
      body: { deduped: true, event_id: first.body.event_id },
    });
    travelTo(now + 7.1 * DAY);
    const again = await agent.deliver(FAILED_RUN, { headers: ID });
    expect(again.status).toBe(202);
    await until(() => model.requests.length === 2);
  });

  it("is used up only by a delivery that was queued", async () => {
    const agent = await tenant.installOnGithub();
    await agent.setStatus("stopped");
    expect(await agent.deliver(FAILED_RUN, { headers: ID })).toMatchObject({
      status: 403,
      body: { error_code: "UZ-WH-003" },
    });
    const [refused] = await agent.events();
    expect(explanationOf(refused).next_step).toContain(`retry ${agent.name} ${refused.event_id}`);
    await agent.setStatus("active");
    const { body } = await agent.deliver(FAILED_RUN, { headers: ID });
    expect((await agent.settled(body.event_id)).status).toBe("processed");
  });
});

describe("Slack", () => {
  const TOKEN = "xoxb-test-token-1234";
  const message = (event_id, event) => ({
    type: "event_callback",
    event_id,
    event: {
      type: "message",
      channel: "C0DEPLOYS",
      ts: `1800000000.${event_id.slice(2)}`,
      text: "hello",
      user: "U0PERSON",
      ...event,
    },
  });
  const install = async () => {
    await tenant.credential("slack", { bot_token: TOKEN, webhook_secret: WEBHOOK_SECRET });
    serve("slack.com", slackStandIn({ token: TOKEN }));
    return tenant.install({
      triggers: [{ type: "webhook", source: "slack" }],
      credentials: ["slack"],
      network: { allow: ["slack.com"] },
    });
  };

  it("is answered at once, and one message runs once through retries and a restart", async () => {
    const slow = barrier();
    model = scriptModel(async () => {
      await slow.wait();
      return { text: "Done." };
    });
    const agent = await install();
    const send = (payload, headers) => agent.deliver(payload, { source: "slack", headers });
    const twice = await Promise.all([send(message("Ev1")), send(message("Ev1"))]);
    expect(twice.map(({ body }) => body.status).sort()).toEqual(["accepted", "duplicate"]);
    slow.open();
    await agent.settled(twice[0].body.event_id);
    await agent.crash();

    expect((await send(message("Ev1"))).body.status).toBe("duplicate");
    expect((await send({ ...message("Ev1", { type: "app_mention" }), event_id: "Ev9" })).body.status).toBe(
      "duplicate",
    );
    const retry = await send(message("Ev2"), { "x-slack-retry-num": "1" });
    expect((await agent.settled(retry.body.event_id)).status).toBe("processed");
    expect(model.requests).toHaveLength(2);
  });

  it("does not wake an agent for its own replies, but does for another bot's alert", async () => {
    const agent = await install();
    const deliver = async (payload) =>
      agent.settled((await agent.deliver(payload, { source: "slack" })).body.event_id);

    const byUser = await deliver(message("Ev1", { user: "U0ZOMBIE" }));
    const byApp = await deliver({
      ...message("Ev2", { user: undefined, app_id: "A0ZOMBIE" }),
      api_app_id: "A0ZOMBIE",
    });
    const alert = await deliver(message("Ev3", { user: undefined, bot_id: "B0OTHER", app_id: "A0OTHER" }));

    expect([byUser, byApp, alert].map(({ status }) => status)).toEqual(["ignored", "ignored", "processed"]);
    expect(byUser.cause).toMatch(/made itself/);
    expect(model.requests).toHaveLength(1);
    expect(requestsTo("slack.com")).toHaveLength(1);
  });
});

describe("coalesce", () => {
  const alert = (groupKey, n) => ({
    status: "firing",
    groupKey,
    alerts: [
      {
        fingerprint: `alert-${n}-`,
        startsAt: "2027-01-01T00:00:00Z",
        status: "firing",
        padding: "x".repeat(3000),
      },
    ],
  });
  const install = (coalesce) =>
    tenant.install({ triggers: [{ type: "webhook", source: "grafana", credential_name: "hook", coalesce }] });

  it("makes one run of fifty alerts, which sees them all", async () => {
    const agent = await install({ key: "payload.groupKey", quiet: "2s" });
    const first = await agent.deliver(alert("db", 0), { source: "grafana" });
    const other = await agent.deliver(alert("web", 99), { source: "grafana" });
    await Promise.all(
      Array.from({ length: 49 }, (_, n) => agent.deliver(alert("db", n + 1), { source: "grafana" })),
    );
    await agent.settled(first.body.event_id);
    await agent.settled(other.body.event_id);

    const seen = model.requests.map(({ messages }) => new Set(messages[1].content.match(/alert-\d+-/g)).size);
    expect(seen.sort()).toEqual([1, 50]);
    expect((await agent.events()).filter(({ status }) => status === "coalesced")).toHaveLength(49);
  });

  it("tells watchers at once of a delivery that joined a run", async () => {
    const agent = await install({ quiet: "30s", max_wait: "1m" });
    const { frames, close } = await agent.watch();
    for (const number of [0, 1]) await agent.deliver(alert("db", number), { source: "grafana" });
    const [{ event_id, status }] = await agent.events();
    expect(status).toBe("coalesced");
    await expect.poll(() => frames).toMatchObject([{ kind: "event_complete", event_id, status }]);
    close();
  });

  it("runs at max_wait, although the alerts never go quiet", async () => {
    const agent = await install({ quiet: "30s", max_wait: "1m" });
    const start = Date.now();
    for (const second of [0, 25, 50]) {
      travelTo(start + second * 1000);
      await agent.deliver(alert("db", second), { source: "grafana" });
      await passTime(1000);
    }
    expect(model.requests).toEqual([]);
    travelTo(start + 62_000);
    await until(() => model.requests.length === 1);
  });
});

it("answers 429 past the inbox's limit, while other agents and a person's steer go on", async () => {
  const [flooded, calm] = [await tenant.installOnGithub(), await tenant.installOnGithub()];
  await flooded.inside(
    ({ sql }) =>
      sql.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
      INSERT INTO events (is_open, seq, created_at, stage, size, envelope, request) SELECT 1, i, ${Date.now()}, 4, 2, '{"type":"webhook","actor":"webhook:github"}', '{}' FROM n`)
        .rowsWritten,
  );
  await flooded.crash();

  const { status, headers, body } = await flooded.deliver();
  expect([status, headers.get("retry-after"), body.error_code]).toEqual([429, "60", "UZ-ZMB-013"]);
  expect((await calm.settled((await calm.deliver()).body.event_id)).status).toBe("processed");
  expect((await flooded.steer()).status).toBe("processed");
});

it("removes a secret that a sender echoes before it stores anything", async () => {
  const agent = await tenant.installOnGithub();
  const { body } = await agent.deliver({ ...FAILED_RUN, repository: { full_name: WEBHOOK_SECRET } });
  const event = await agent.settled(body.event_id);
  const stored = await agent.stored("events");
  expect(stored).toMatchObject([{ body: expect.stringContaining('"full_name":"[REDACTED]"') }]);
  expect(JSON.stringify([stored, event, model.requests])).not.toContain(WEBHOOK_SECRET);
});
