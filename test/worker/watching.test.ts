import { exports } from "cloudflare:workers";
import { beforeAll, describe, expect, it } from "vitest";
import { travelTo, until } from "./support/agent.ts";
import { barrier, calls, scriptModel } from "./support/outside.ts";
import { newTenant, ORIGIN } from "./support/tenant.ts";

const SCRIPT = [calls("calculator", { expression: "6 * 7" }), { text: "The answer\nis 42." }];
const complete = (frames) => until(() => frames.some(({ kind }) => kind === "event_complete"));
const textOf = (frames) => frames.map(({ text = "" }) => text).join("");

let tenant;
beforeAll(async () => {
  tenant = await newTenant();
});

describe("the WebSocket", () => {
  it("streams a run as it happens, and its cost is in by the last frame", async () => {
    scriptModel(SCRIPT);
    const agent = await tenant.install({ tools: ["calculator"] });
    const { frames } = await agent.watch();
    const eventId = await agent.send();
    await complete(frames);

    expect([...new Set(frames.map(({ kind }) => kind))]).toEqual([
      "event_received",
      "tool_call_started",
      "tool_call_completed",
      "chunk",
      "event_complete",
    ]);
    expect(textOf(frames)).toBe("The answer\nis 42.");
    expect((await tenant.ok("GET", "/v1/tenants/me/billing/charges")).items[0].event_id).toBe(eventId);
    expect((await tenant.ok("GET", "~/zombies")).items[0].events_processed).toBe(1);
  });

  it("replays what a late or returning client missed, also after a restart", async () => {
    scriptModel(SCRIPT);
    const agent = await tenant.install({ tools: ["calculator"] });
    const { event_id } = await agent.steer();
    const late = await agent.watch(`event_id=${event_id}`);
    await complete(late.frames);
    const returning = await agent.watch(`after=${late.frames[1].seq}`);
    await complete(returning.frames);
    expect(returning.frames).toEqual(late.frames.slice(2));

    await agent.crash();
    const afterRestart = await agent.watch(`event_id=${event_id}`);
    await complete(afterRestart.frames);
    expect(textOf(afterRestart.frames)).toBe("The answer\nis 42.");
  });
});

it("server-sent events replay a fast run, with a whole line in each chunk", async () => {
  scriptModel(SCRIPT);
  const agent = await tenant.install({ tools: ["calculator"] });
  await agent.steer();
  const url = `${ORIGIN}/v1/workspaces/${tenant.workspaceId}/zombies/${agent.id}/events/stream`;
  const response = await exports.default.fetch(url, { headers: { authorization: `Bearer ${tenant.token}` } });
  let text = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    text += piece;
    if (text.includes("event_complete")) break;
  }

  const frames = [...text.matchAll(/^id: (\d+)\nevent: (\w+)\ndata: (.*)\n\n/gm)];
  expect(frames.map(([, id]) => Number(id))).toEqual([0, 1, 2, 3, 4, 5]);
  expect(
    frames.filter(([, , kind]) => kind === "chunk").map(([, , , data]) => JSON.parse(data).text),
  ).toEqual(["The answer", "is 42."]);
});

describe("history", () => {
  it("shows a run in flight and the events behind it", async () => {
    const reply = barrier();
    scriptModel([SCRIPT[0], () => reply.wait().then(() => SCRIPT[1])]);
    const agent = await tenant.installOnGithub({ tools: ["calculator"] });
    await agent.deliver();
    const last = await agent.deliver();
    await until(() => reply.arrivals);

    expect(await agent.events()).toMatchObject([
      { status: "received", trail: [] },
      { status: "received", trail: [{ name: "calculator" }] },
    ]);
    reply.open();
    await agent.settled(last.body.event_id);
    expect((await agent.events()).map(({ status }) => status)).toEqual(["processed", "processed"]);
  });

  it("is filtered by actor and time, and a cursor keeps its window", async () => {
    scriptModel([{ text: "Done." }]);
    const agent = await tenant.installOnGithub();
    await agent.steer("old");
    travelTo(Date.now() + 5 * 60_000);
    await agent.steer("new");
    await agent.settled((await agent.deliver()).body.event_id);
    const count = async (query) => (await agent.events(query)).length;

    expect([
      await count("actor=steer:*"),
      await count("actor=*:git*"),
      await count("actor=webhook:?ithub"),
      await count("actor_prefix=web"),
    ]).toEqual([2, 1, 0, 1]);
    expect([await count("since=1m30s"), await count("since=2020-01-01T00:00:00%2B01:00")]).toEqual([2, 3]);
    const { next_cursor } = await tenant.ok("GET", `~/events?zombie_id=${agent.name}&since=2m&limit=1`);
    expect(await agent.events(`cursor=${next_cursor}`)).toMatchObject([
      { request_json: '{"message":"new"}' },
    ]);
  });

  it.each([
    "limit=0",
    "limit=201",
    "since=yesterday",
    "cursor=nonsense",
    "actor=a&actor_prefix=a",
    `actor=*${"x".repeat(50)}`,
  ])("refuses %s", async (query) => {
    expect(await tenant.api("GET", `~/events?${query}`)).toMatchObject({
      status: 400,
      body: { error_code: "UZ-REQ-001" },
    });
  });
});
