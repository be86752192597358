import { createHmac, generateKeyPairSync } from "node:crypto";
import { expect, it } from "vitest";
import { slackStandIn } from "../../../cli/demo/stand-ins/slack.ts";
import { appear, arriveAt, fill, PHONE, press, visit } from "../accounts/visit.ts";
import { DESK, expectAccessible, filesOf, follow, GATED, POSTS, post, see, startDashboard } from "./world.ts";

const AGENTS = "/w/default/agents";
const SECRET = "a-webhook-secret";
const SLACK_TOKEN = "xoxb-test-token-1234";

const posted = [];
const deploys = {
  async fetch(request) {
    posted.push(await request.text());
    return Response.json({}, { status: posted.at(-1) === "to=nowhere" ? 502 : 200 });
  },
};
const { browser, cli, origin, api, script, open, install, steer } = await startDashboard({
  "deploy.acme.test": deploys,
  "slack.com": slackStandIn({ token: SLACK_TOKEN }),
});
await api("POST ~/credentials", { name: "hook", data: { webhook_secret: SECRET } });

const eventually = (look) => expect.poll(look, { timeout: 20_000, interval: 100 });
const hmac = (text, secret = SECRET) => createHmac("sha256", secret).update(text).digest("hex");
const refresh = (page) => page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
const focusedTag = (page) => page.evaluate("document.activeElement.tagName");
const setStatus = (name, status) => api(`PATCH ~/zombies/${name}`, { status });

async function settled(name, eventId) {
  const read = () => api(`GET ~/zombies/${name}/events/${eventId}`);
  await eventually(async () => (await read()).status).not.toBe("received");
  return read();
}

/** Gives an agent a call that waits for approval. */
async function park(name, body) {
  script(post(body));
  const { event_id } = await settled(name, await steer(name, "Roll back."));
  const find = async () => (await api("GET ~/approvals")).items.find((each) => each.event_id === event_id);
  await eventually(find).toBeDefined();
  return find();
}

function deliver(url, payload, secret = SECRET) {
  const body = JSON.stringify(payload);
  const signature = secret && { "x-hub-signature-256": `sha256=${hmac(body, secret)}` };
  const headers = { "x-github-event": "deployment", "x-github-delivery": crypto.randomUUID(), ...signature };
  return fetch(url, { method: "POST", body, headers });
}

function pressInSlack({ zombie_id, gate_id }) {
  const click = {
    type: "block_actions",
    user: { id: "U0BOSS0001" },
    actions: [{ action_id: "approve", value: gate_id }],
  };
  const body = new URLSearchParams({ payload: JSON.stringify(click) });
  const now = Math.floor(Date.now() / 1000);
  const headers = {
    "x-slack-request-timestamp": String(now),
    "x-slack-signature": `v0=${hmac(`v0:${now}:${body}`)}`,
  };
  return fetch(`${origin}/v1/webhooks/${zombie_id}/approval`, { method: "POST", body, headers });
}

async function colleague(path) {
  const { url } = await api("POST /v1/tenants/me/invitations", { role: "admin" });
  const page = await visit(browser, url, DESK);
  await fill(page, {
    "Name (optional)": "Colleague",
    Email: `${crypto.randomUUID().slice(0, 8)}@example.test`,
    Password: "correct horse battery",
  });
  await press(page, "Accept invitation");
  await arriveAt(page, "Overview");
  await page.goto(origin + path);
  return page;
}

it("never approves an unread call: not by a repeated tap, nor when a colleague or Slack decides first", async () => {
  await api("POST ~/credentials", {
    name: "slack",
    data: { bot_token: SLACK_TOKEN, webhook_secret: SECRET },
  });
  await install("guard", GATED);
  await install(
    "asker",
    `${POSTS.replace("deploy.acme.test", "deploy.acme.test, slack.com")}
credentials: [slack]
gates: { rules: [{ tool: http_request, action: POST }], slack: { channel: "#deploys", approvers: [U0BOSS0001] } }`,
  );
  await park("guard", "to=first");
  await park("guard", "to=second");
  const viaSlack = await park("asker", "to=third");
  const last = await park("guard", "to=fourth");
  await api("POST ~/zombies/guard/integration-requests", { service: "jira", reason: "To file tickets." });

  const page = await open("/w/default/approvals", { ...PHONE, withoutPolling: true });
  const other = await colleague("/w/default/approvals");
  const card = (on, body) => on.getByRole("article").filter({ hasText: body });
  const button = (on, body, name) => card(on, body).getByRole("button", { name, exact: true });
  const tops = () =>
    page.getByRole("article").evaluateAll((cards) => cards.map(({ offsetTop }) => offsetTop));

  await button(page, "to=first", "Approve").click({ trial: true });
  const [before, { x, y }] = [await tops(), await button(page, "to=first", "Approve").boundingBox()];
  await page.mouse.click(x + 10, y + 10);
  await page.mouse.click(x + 10, y + 10);
  await see(page, "You approved this.");
  await page.mouse.click(x + 10, y + 10);
  expect(await focusedTag(page)).not.toBe("BODY");

  await button(page, "to=second", "Deny").click();
  await fill(page, { "Reason (optional)": "Not during the sale." });
  await button(other, "to=second", "Approve").click();
  await see(other, "You approved this.");
  await press(page, "Deny it");
  await see(page.getByRole("dialog"), "Already approved by Colleague.");
  await expectAccessible(page, "late-denial");
  await press(page, "Close");

  expect((await pressInSlack(viaSlack)).status).toBe(200);
  await button(page, "to=third", "Approve").click();
  await see(card(page, "to=third"), "Already approved by Slack user U0BOSS0001.");
  await refresh(other);
  await see(card(other, "to=third"), "Already approved by Slack user U0BOSS0001.");
  expect((await tops()).slice(0, 3)).toEqual(before.slice(0, 3));
  await eventually(() => posted.toSorted()).toEqual(["to=first", "to=second", "to=third"]);

  await press(other, "Refuse");
  await see(other, "Already refused by");
  await press(page, "Grant");
  await see(page, /Already refused by \w+@example.test/);
  await expectAccessible(page, "approvals");

  await other.goto(origin);
  await follow(other, /guard · It asks for http_request/);
  expect(other.url()).toContain(last.gate_id);
  await press(other, "Deny");
  await fill(other, { "Reason (optional)": "Wrong release." });
  await press(other, "Deny it");
  await see(other, "You denied this.");
  await follow(other, "Approvals");
  const history = other.getByRole("table").last().getByRole("row");
  await eventually(() => history.allTextContents()).toMatchObject([
    expect.anything(),
    expect.stringMatching(/to=fourth.*denied.*Wrong release.*Colleague/),
    expect.stringMatching(/Use of jira.*refused/),
    ...["third", "second", "first"].map((name) => expect.stringContaining(`to=${name}`)),
  ]);
  await history.getByRole("link").first().click();
  await see(other, "It was denied by Colleague.");
  await expectAccessible(other, "approval");
});

it("lists all that needs a person, gives each event one status, and finds the failing agents", async () => {
  const hooked = await install("hooked", "trigger: { type: webhook, source: github, credential_name: hook }");
  await deliver(hooked.webhook_urls.github, {}, "a wrong secret");
  await deliver(hooked.webhook_urls.github, {}, null);
  await api("POST ~/credentials", { name: "github", data: { webhook_secret: SECRET } });
  const { webhooks } = await install("shared", "trigger: { type: webhook, source: github }");
  await deliver(webhooks[0].workspace_url, {}, "a wrong secret");
  await install("unsure", POSTS);
  script(post("to=nowhere"));
  const unsure = await settled("unsure", await steer("unsure", "Roll back."));
  await setStatus("unsure", "stopped");
  await install("hasty", GATED.replace("gates: {", "gates: { timeout_ms: 1000,"));
  script(post("to=late"));
  await steer("hasty", "Roll back.");
  await eventually(async () => (await api("GET ~/zombies/hasty")).open_failures).toBe(1);
  await install("careful", 'trigger: { type: api }\ngates: { rules: [{ tool: chat, action: "*" }] }');
  const declined = await settled("careful", await steer("careful", "Go."));
  await eventually(async () => (await api("GET ~/approvals")).items).toHaveLength(1);
  await api(`POST ~/approvals/${(await api("GET ~/approvals")).items[0].gate_id}:deny`, {});
  await settled("careful", declined.event_id);
  await api("DELETE ~/credentials/slack");
  const { caps } = await api("GET ~");
  await api("PATCH ~", { daily_dollars: caps.daily_used_dollars / 0.98 });
  await api("POST /v1/workspaces", { name: "staging" });
  await api("POST /v1/workspaces/staging/zombies", filesOf("other"));
  await api("POST /v1/workspaces/staging/zombies/other/integration-requests", {
    service: "jira",
    reason: "Tickets.",
  });

  const page = await open("/w/default");
  const needs = page.getByRole("list", { name: "Needs you" }).getByRole("listitem");
  await eventually(() => needs.allTextContents()).toEqual(
    [
      /^Workspace capLast 24 hours: \$.* is spent/,
      /^Outcome unknownunsure /,
      /^Failedhasty · http_request was never made/,
      /^No credentialasker · It needs slack/,
      /^RejectedAt the workspace's URL for github/,
      /^Rejectedhooked /,
    ].map((text) => expect.stringMatching(text)),
  );
  await see(page, "staging (1)");
  await expectAccessible(page, "overview");
  await api("PATCH ~", { daily_dollars: null });

  await page.getByLabel("Show", { exact: true }).selectOption("failing");
  await page.getByLabel("Sort").selectOption("latest");
  await page.getByLabel("Filter by name").fill("s");
  const names = () => page.getByRole("table").locator("a.name").allTextContents();
  await eventually(names).toEqual(["hasty", "unsure", "asker"]);
  await see(page.getByRole("row", { name: /^unsure/ }), "outcome unknown");
  await page.getByRole("table").getByRole("link", { name: "unsure" }).click();
  // The overview has links with this word too.
  await page.getByRole("heading", { name: "unsure" }).waitFor();
  await follow(page, "Failed");
  await see(page.getByRole("list", { name: "Events" }), "outcome unknown");
  await follow(page, "Succeeded");
  await see(page, "No event matches");
  for (const _ of [1, 2, 3]) await page.goBack();
  await eventually(names).toEqual(["hasty", "unsure", "asker"]);
  expect((await cli.run(["events", "unsure"])).stdout).toContain("outcome_unknown");

  await needs.filter({ hasText: "unsure" }).getByRole("button", { name: "Acknowledge" }).click();
  await see(needs.filter({ hasText: "unsure" }), "Dealt with");
  await page.goto(`${origin}${AGENTS}/unsure/runs/${unsure.event_id}`);
  await see(page.locator("main > header"), "outcome unknown");
  await page.goto(`${origin}${AGENTS}/careful/runs/${declined.event_id}`);
  await appear(page.locator("main > header .state.quiet", { hasText: "declined" }));
  await page.goto(`${origin}${AGENTS}/hooked?show=dropped`);
  await eventually(() => page.getByRole("list", { name: "Events" }).getByRole("listitem").count()).toBe(2);
  await page.goto(`${origin}${AGENTS}/shared?show=dropped`);
  await see(page, /1 delivery in the last 24 hours. At the workspace's URL/);
});

it("keeps a feed's rows under the pointer, takes two taps on Stop as one, and survives a deploy", async () => {
  await install("busy");
  await settled("busy", await steer("busy", "The first."));
  const page = await open(`${AGENTS}/busy`);
  const rows = page.getByRole("list", { name: "Events" }).getByRole("listitem");
  await rows.first().hover();
  await steer("busy", "The second.");
  await eventually(() => rows.count()).toBe(2);
  expect(await rows.first().textContent()).toContain("The first.");
  await page.mouse.move(0, 0);
  await eventually(() => rows.first().textContent()).toContain("The second.");

  await press(page, "Stop");
  await page.evaluate(async () => {
    while (document.activeElement.textContent !== "Resume") await new Promise(requestAnimationFrame);
    document.activeElement.click();
  });
  await page.getByRole("button", { name: "Resume" }).click({ trial: true });
  expect((await api("GET ~/zombies/busy")).status).toBe("stopped");

  await page.route("**/billing-*.js", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await follow(page, "Billing");
  await press(page, "Reload");
  await see(page, "Workspace caps");
  await page.goto(`${origin}/w/default/agents/caf%C3`);
  await see(page, "Check that the link was copied whole.");
});

it("keeps the day's figure and the last 24 hours apart over midnight, as the CLI has them", async () => {
  const { days, agents } = await api("GET ~/overview");
  const midnight = Date.parse(days.at(-1).date) + 86_400_000;
  // A profile of its own, since all of a profile's tabs share one clock.
  const page = await colleague("/members");
  await page.clock.setFixedTime(midnight - 1000);
  await (await page.context().newCDPSession(page)).send("Emulation.setTimezoneOverride", {
    timezoneId: "America/Los_Angeles",
  });
  await page.goto(`${origin}/w/default`);
  const spend = page.getByRole("figure").filter({ hasText: "Spend today (UTC)" }).locator("strong");
  const rolling = page.getByRole("row", { name: /^guard/ }).locator("[data-label='Last 24 hours']");
  const shown = await rolling.textContent();
  expect((await cli.run(["status", "guard"])).stdout.replace(/:? +/g, " ")).toContain(
    `Last 24 hours ${shown}`,
  );
  expect(await spend.textContent()).not.toBe("$0.00");

  // The platform's clock cannot be moved from here, so this is the answer that it gives after midnight.
  const tomorrow = {
    date: new Date(midnight).toISOString().slice(0, 10),
    runs: 0,
    failures: 0,
    cost_nanos: 0,
  };
  await page.route("**/overview*", async (route) =>
    route.fulfill({
      json: { ...(await (await route.fetch()).json()), agents, days: [...days.slice(1), tomorrow] },
    }),
  );
  await page.clock.setFixedTime(midnight + 1000);
  await refresh(page);
  await eventually(() => spend.textContent()).toBe("$0.00");
  expect(await rolling.textContent()).toBe(shown);
  expect(await page.locator(".bars li").last().getAttribute("title")).toContain(
    ` ${new Date(midnight).getUTCDate()}:`,
  );
});

it("says what waits for a stopped agent, retries what it refused, and compares a dry run with its original", async () => {
  const trigger =
    'trigger: { type: webhook, source: github, credential_name: hook, events: [deployment], filter: payload.env == "prod" }';
  const { webhook_urls } = await install("sleeper", POSTS.replace(/trigger:.*/, trigger));
  const page = await open(`${AGENTS}/sleeper/steer`, { withoutPolling: true });
  await see(page, "Ask sleeper something");
  await setStatus("sleeper", "stopped");
  await deliver(webhook_urls.github, { env: "prod" });
  await page.keyboard.type("Are you there?");
  await page.keyboard.press("Enter");
  await see(page, "waiting: stopped");
  await see(page.locator("main > header"), "stopped");
  await expectAccessible(page, "waiting");
  await press(page, "Resume sleeper");
  await see(page, "All is well.");

  await see(page, "It refused 1 delivery while it was not active.");
  await follow(page, "Activity");
  await expectAccessible(page, "agent");
  script(post("to=then"), { text: "Rolled back." });
  await press(page, "Retry all");
  await see(page.getByRole("dialog"), "webhook:github");
  await expectAccessible(page, "retry");
  await press(page, "Retry them");
  await see(page, "Took up 1 event.");
  await press(page, "Done");
  await follow(page, /Rolled back\./);
  await api(
    "PATCH ~/zombies/sleeper",
    filesOf("sleeper", POSTS.replace(/trigger:.*/, trigger.replace("prod", "test"))),
  );
  script(post("to=now"), { text: "Would roll back." });
  await press(page, "Replay as a dry run");
  await see(page.locator("main > header"), "would not wake");
  await see(page.getByRole("row", { name: /to=then.*Changed.*to=now/ }), "simulated");
  await see(page.getByRole("row", { name: /^Rolled back/ }), "Would roll back.");
  await expectAccessible(page, "dry-run");
  expect(posted).not.toContain("to=now");

  const { event_id } = await park("guard", "to=later");
  await page.goto(`${origin}${AGENTS}/guard/runs/${event_id}`);
  await see(page, "Cost so far");
  await setStatus("guard", "stopped");
  await press(page, "Approve");
  await see(page.locator("main > header"), "waiting: stopped");
  await expectAccessible(page, "run-waiting");
  await press(page, "Resume guard");
  await see(page.locator("main > header"), "succeeded");
  await see(page, "You approved this.");
  await setStatus("guard", "stopped");
  for (const button of ["Replay live", "Run it again"]) await press(page, button);
  await see(page.locator("main > header"), "waiting: stopped");
});

it("shows a chat's whole message and whole answer, and keeps a draft", async () => {
  await install(
    "talker",
    "trigger: { type: api }\ntools: [calculator]\ncontext: { context_cap_tokens: 8000 }",
  );
  const sum = {
    toolCalls: [{ name: "calculator", arguments: { expression: "1 + 1" } }],
    usage: { input: 6500, output: 10 },
  };
  const columns = Array.from({ length: 8 }, (_, at) => `deployment${at}`);
  const table = [columns, columns.map(() => "---"), columns]
    .map((cells) => `|${cells.join("|")}|`)
    .join("\n");
  script(sum, { text: "Notes to myself." }, { text: `One line\nand another\n\n${table}` });
  const { checkpoint_id } = await settled("talker", await steer("talker", "Think hard."));
  await settled("talker", checkpoint_id);
  await api("PATCH ~/zombies/talker", filesOf("talker"));
  script({ text: `${"A long reply. ".repeat(1300)}The end.` });
  await settled("talker", await steer("talker", `${'{"a": "b"}\n'.repeat(700)}The last line.`));

  const page = await open(`${AGENTS}/talker/steer`, PHONE);
  for (const text of ["The last line.", "The end."]) await see(page, text);
  expect(await page.getByText("One line").innerText()).toBe("One line\nand another");
  expect(await page.getByText("Notes to myself.").count()).toBe(0);
  expect(await page.locator(".scrolls").evaluate((table) => table.scrollWidth > table.clientWidth)).toBe(
    true,
  );
  await arriveAt(page, "talker");
  await page.getByRole("textbox", { name: "Message" }).fill("Half a thou");
  await follow(page, "Memory");
  await page.goBack();
  await page.reload();
  expect(await page.getByRole("textbox", { name: "Message" }).inputValue()).toBe("Half a thou");
  await see(page, "The end.");
  await expectAccessible(page, "chat");
});

it("shows what a rollback widens before it is confirmed, and edits a memory in place", async () => {
  const files = (yaml, instructions) => ({ ...filesOf("changing", yaml), source_markdown: instructions });
  await api("POST ~/zombies", files(POSTS, "One.\n"));
  await api("PATCH ~/zombies/changing", files(POSTS, "Two.\n"));
  await api("PATCH ~/zombies/changing", files(GATED, "Three.\n"));
  const page = await open(`${AGENTS}/changing/versions?version=2`, { withoutPolling: true });
  await see(page, "is the same as in version 1");
  await press(page, "Roll back to this");
  await see(page.getByRole("dialog"), "gate removed");
  await appear(page.getByRole("dialog").locator("del", { hasText: "gates:" }));
  await expectAccessible(page, "rollback");
  await api("PATCH ~/zombies/changing", files(GATED, "Four.\n"));
  await press(page, "Roll back");
  await see(page, "Version 4 has been installed meanwhile.");
  await appear(page.getByRole("dialog").locator("del", { hasText: "Four." }));
  await press(page, "Roll back");
  await see(page, "Restores version 2");
  await expectAccessible(page, "versions");

  const memory = { key: "pool", content: "It runs dry.\nAt night.", category: "workspace", tags: ["db"] };
  const stored = async () => (await api("GET ~/zombies/changing/memories")).items;
  await api("POST ~/zombies/changing/memories", memory);
  await follow(page, "Memory");
  await press(page, "Edit");
  await api("POST ~/zombies/changing/memories", { ...memory, tags: ["db", "night"] });
  await page.keyboard.press("Control+End");
  await page.keyboard.type(" And at noon.");
  await press(page, "Save memory");
  await eventually(stored).toMatchObject([
    { ...memory, content: `${memory.content} And at noon.`, tags: ["db", "night"] },
  ]);
  await press(page, "Add memory");
  await fill(page, { Key: "pool", Content: "A twin." });
  await press(page, "Save memory");
  await see(page, "A memory has this key.");
  await expectAccessible(page, "memory");
});

it("changes only what a form was told to, and words a mistake at its field", async () => {
  const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const page = await open("/w/default/credentials");
  await page.getByRole("row", { name: /^hook/ }).getByRole("button", { name: "Edit" }).click();
  await press(page, "Add a field");
  await fill(page, { "Field 2": "private_key", "Value 2": pem });
  await expectAccessible(page, "credential");
  const [request] = await Promise.all([
    page.waitForRequest("**/credentials"),
    press(page, "Save credential"),
  ]);
  expect(request.postDataJSON()).toMatchObject({ data: { private_key: pem }, remove: [] });
  await see(page.getByRole("dialog"), "webhook_secret");
  await press(page, "Done");
  await page.getByRole("row", { name: /^hook/ }).getByRole("button", { name: "Delete" }).click();
  await see(page, "It is used by hooked, sleeper.");
  await page.keyboard.press("Escape");

  for (const name of ["a-model", "z-model"])
    await api("POST ~/credentials", {
      name,
      data: { provider: "openai", api_key: `sk-${name}-93ab41`, model: "gpt-4o" },
    });
  await api("PUT /v1/tenants/me/provider", {
    mode: "self_managed",
    credential_ref: "z-model",
    model: "gpt-4o-mini",
  });
  await follow(page, "Provider");
  await press(page, "Use your own key");
  expect(await page.getByLabel("Model (optional)").inputValue()).toBe("gpt-4o-mini");
  expect(await page.getByLabel("Credential").inputValue()).toMatch(/z-model$/);
  await page.keyboard.press("Escape");

  const other = await colleague("/billing");
  await follow(page, "Billing");
  for (const each of [page, other]) await press(each, "Set caps");
  await fill(other, { "Dollars a month": "300" });
  await press(other, "Save caps");
  await see(other, "of $300.00");
  await fill(page, { "Dollars in any 24 hours": "20" });
  await press(page, "Save caps");
  await eventually(async () => (await api("GET ~")).caps).toMatchObject({
    daily_dollars: 20,
    monthly_dollars: 300,
  });

  await follow(other, "Your account");
  await press(other, "Change password");
  await fill(other, { "Current password": "correct horse battery", "New password": "long ".repeat(100) });
  await press(other, "Save password");
  await see(other, /^Use at most \d+ characters\.$/);
  expect(await other.evaluate("document.activeElement.name")).toBe("new_password");
  await expectAccessible(other, "mistake");

  await follow(page, "Members");
  await page.getByRole("button", { name: "Reset password" }).last().click();
  await press(page, "Create link");
  for (const _ of [1, 2, 3]) await page.keyboard.press("Escape");
  await other.goto(await page.getByText(/\/reset#/).textContent());
  await appear(other.getByLabel("New password"));
  await press(page, "Done");
  expect(await page.evaluate("document.activeElement.textContent")).toBe("Reset password");

  await follow(page, "Audit log");
  await page.getByLabel("Search the log").fill("monthly_dollars");
  await eventually(() => page.getByRole("row").count()).toBe(2);
  await page.getByLabel("Outcome").selectOption("Failed");
  await see(page, "No entry matches");
  await page.goto(`${origin}/w/default/nowhere`);
  await arriveAt(page, "No such page");
});
