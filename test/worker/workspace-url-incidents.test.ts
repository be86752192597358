import { beforeEach, describe, expect, it } from "vitest";
import { FAILED_RUN, passTime, until } from "./support/agent.ts";
import {
  alert,
  CHANNEL,
  installOnCall,
  serveSlack,
  storeCredentials,
  TRIGGERS,
} from "./support/incidents.ts";
import { calls, scriptModel } from "./support/outside.ts";
import { newTenant, renewed } from "./support/tenant.ts";
import { aroundAgents, sharedUrl } from "./support/workspace-url.ts";

const idsIn = ({ body }) => (body.agents ?? []).map(({ zombie_id }) => zombie_id);

let slack;
beforeEach(() => {
  slack = serveSlack();
  scriptModel([{ text: "The disk is full." }]);
});

describe("three agents that share one Slack app", () => {
  async function team(keys) {
    const tenant = await newTenant();
    await storeCredentials(tenant);
    const url = await sharedUrl("slack", tenant);
    const agents = [];
    for (const name of ["disks", "queues", "idle"])
      agents.push(await installOnCall(tenant, slack, { name, ...keys }));
    let sent = 0;
    const send = (event) =>
      url.deliver({
        type: "event_callback",
        event_id: `Ev${++sent}`,
        authorizations: [{ user_id: "U0ZOMBIE", is_bot: true }],
        event: { channel: CHANNEL, user: "U0ASKER", ts: `1700000000.00000${sent}`, ...event },
      });
    return { tenant, url, agents, send };
  }

  it("each get the replies in their own threads, and the thumbs in their channels", async () => {
    const { agents, send } = await team();
    const [disks, queues] = agents;
    await disks.diagnose("DiskFull");
    await queues.diagnose("QueueLong");
    const [ofDisks, ofQueues] = slack.heads();

    for (const [agent, head] of [
      [disks, ofDisks],
      [queues, ofQueues],
    ]) {
      const asked = await send({ type: "app_mention", thread_ts: head.ts, text: "<@U0ZOMBIE> since when?" });
      expect(idsIn(asked)).toEqual([agent.id]);
      await until(() => slack.replies(head).length === 1);
    }

    const react = (reaction, channel = CHANNEL) =>
      send({ type: "reaction_added", reaction, item: { channel, ts: ofDisks.ts } });
    expect(idsIn(await react("+1::skin-tone-3"))).toEqual([disks.id, queues.id]);
    expect((await disks.incidents())[0].feedback.verdict).toBe("right");
    expect((await queues.incidents())[0].feedback).toBeUndefined();
    for (const unwanted of [react("tada"), react("+1", "C0OTHER"), send({ type: "message", text: "Lunch?" })])
      expect((await unwanted).body.ignored).toBe("unwanted");
  });

  it("are not told to add a Slack trigger when they get a thumb that is meant for another", async () => {
    const { agents, send } = await team({ triggers: TRIGGERS.filter(({ source }) => source !== "slack") });
    await agents[0].diagnose("DiskFull");
    await agents[1].diagnose("QueueLong");
    await send({
      type: "reaction_added",
      reaction: "+1",
      item: { channel: CHANNEL, ts: slack.heads()[0].ts },
    });
    expect(await agents[1].events("status=filtered")).toMatchObject([{ next_step: "Nothing to do." }]);
  });

  it("leave a question to the agent of its thread, though Slack never confirmed that thread", async () => {
    const { agents, send } = await team();
    slack.fault = (_, answer) => answer().then(() => new Response("", { status: 503 }));
    await agents[1].diagnose("QueueLong");
    slack.fault = undefined;
    const [head] = slack.heads();
    const question = { type: "app_mention", thread_ts: head.ts, text: "<@U0ZOMBIE> since when?" };
    const elsewhere = { ...question, thread_ts: head.ts.replace(/\d$/, "9"), parent_user_id: "U0ASKER" };
    expect(idsIn(await send({ ...question, parent_user_id: "U0ZOMBIE" }))).toEqual([agents[1].id]);
    await until(() => slack.replies(head).length === 1);
    expect(await agents[1].incidents()).toHaveLength(1);
    expect(idsIn(await send(elsewhere))).toHaveLength(3);
  });

  it("have their approvals decided by a button that Slack sends as a form", async () => {
    scriptModel([calls("calculator", { expression: "1 + 1" }), { text: "Two." }]);
    const gates = {
      rules: [{ tool: "calculator", behavior: "approve" }],
      slack: { channel: "#incidents", approvers: ["U0APPROVER"] },
    };
    const { agents, url } = await team({ tools: ["calculator"], gates });
    const { event_id } = await agents[1].steer("Add.");
    const button = await until(
      () =>
        slack.messages.flatMap(({ blocks = [] }) => blocks).find(({ type }) => type === "actions")
          ?.elements[0],
    );
    const press = { type: "block_actions", user: { id: "U0APPROVER" }, actions: [button] };
    expect((await url.postForm(press)).status).toBe(200);
    expect((await agents[1].finished(event_id)).status).toBe("processed");
  });
});

it("an old green build that is sent again does not keep the next one from resolving", async () => {
  const tenant = await newTenant();
  await storeCredentials(tenant);
  const url = await sharedUrl("github", tenant);
  const triggers = [{ type: "webhook", source: "github" }, TRIGGERS[1]];
  const agent = await installOnCall(tenant, slack, { name: "shop", triggers });
  const turnRed = async () => agent.settled((await url.deliver()).body.agents[0].event_id);
  const green = { ...FAILED_RUN, workflow_run: { ...FAILED_RUN.workflow_run, conclusion: "success" } };
  const oldGreen = await url.sign(green);
  await turnRed();
  await url.post(oldGreen);
  await turnRed();
  expect((await url.post(oldGreen)).body.agents).toMatchObject([{ outcome: "duplicate" }]);
  expect((await url.deliver(green)).body.agents).toMatchObject([{ outcome: "noted" }]);
  expect((await tenant.ok("GET", "~/incidents?state=all&zombie_id=shop")).items).toMatchObject([
    { state: "resolved" },
  ]);
});

it("a green build wakes only the agents that saw it red", async () => {
  const tenant = await newTenant();
  await storeCredentials(tenant);
  const url = await sharedUrl("github", tenant);
  const watching = (name) => {
    const filter = `payload.repository.full_name == "acme/${name}" && payload.workflow_run.conclusion == "failure"`;
    return installOnCall(tenant, slack, {
      name,
      triggers: [{ type: "webhook", source: "github", filter }, TRIGGERS[1]],
    });
  };
  const shop = await watching("shop");
  await watching("blog");
  const green = { ...FAILED_RUN, workflow_run: { ...FAILED_RUN.workflow_run, conclusion: "success" } };
  expect(idsIn(await url.deliver(green))).toEqual([]);
  await shop.settled((await url.deliver()).body.agents[0].event_id);
  await url.crash();
  expect(idsIn(await url.deliver(green))).toEqual([shop.id]);
  await until(() => slack.heads()[0].text.includes("Resolved"));
  expect(idsIn(await url.deliver(green))).toEqual([]);
});

describe("a held delivery that a later one has gone ahead of", () => {
  it.each([
    [[], "firing", "resolved", "resolved"],
    [["firing"], "resolved", "firing", "open"],
  ])("does not have the last word: after %j, %s and then %s", async (before, first, second, state) => {
    const tenant = await renewed(await newTenant());
    await storeCredentials(tenant);
    const url = await sharedUrl("alertmanager", tenant);
    const agent = await installOnCall(tenant, slack);
    for (const status of before) await url.deliver(alert("DiskFull", { status }));
    // The agent comes back just as the router looks past the first delivery.
    const taken = [];
    aroundAgents("deliver", (deliver, _id, { body }) => {
      const { status } = JSON.parse(new TextDecoder().decode(body));
      if (status === first && taken.length === 0) throw new Error("The agent is down.");
      taken.push(status);
      return deliver();
    });
    for (const status of [first, second]) {
      await url.deliver(alert("DiskFull", { status, instances: ["web-2"] }));
      await passTime(100);
    }
    await passTime(180_000);
    await until(() => taken.length === 2);
    await agent.allFinished();
    expect(taken).toEqual([second, first]);
    expect(await agent.incidents()).toMatchObject([{ state }]);
  });
});
