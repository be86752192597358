import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { path } from "../../../src/tools/skills/client/path.ts";
import { agentWith, problemOf } from "./support.ts";

const TOKEN = "ghp_clientToken123";
const issue = { owner: "acme", repo: "shop", title: "Broken" };
const run = { owner: "acme", repo: "shop", run_id: 1 };
const anything = { fetch: () => Response.json({ id: 1, number: 1 }) };
const services = new Proxy({}, { get: () => anything });
const setUp = (credentials = { github: { api_token: TOKEN } }) => agentWith(credentials, services);
const answer =
  (status, headers, body = "{}") =>
  () =>
    new Response(body, { status, headers });

describe("the credential", () => {
  it.each([
    ["its exact name first", { github_ci: { token: "other-token" }, github: { token: TOKEN } }],
    [
      "one with a token",
      { github: { webhook_secret: "secret-123" }, "github-ci": { api_key: `${TOKEN}\n` } },
    ],
    ["one that is bound to its host", { deploys: { host: "api.github.com", bot_token: TOKEN } }],
  ])("is chosen by %s", async (_, credentials) => {
    const agent = setUp(credentials);
    await agent.call("github.runs", run);
    expect(agent.requests[0].headers.get("authorization")).toBe(`Bearer ${TOKEN}`);
  });

  it.each([
    ["git.example.com", "https://git.example.com/api/v3/repos/acme/shop/actions/runs/1"],
    ["api.acme.ghe.com", "https://api.acme.ghe.com/repos/acme/shop/actions/runs/1"],
  ])("points the skill at %s", async (host, url) => {
    const agent = setUp({ github: { host, token: TOKEN } });
    await agent.call("github.runs", run);
    expect(agent.requests[0].url.href).toBe(url);
  });

  it.each([
    [{ slack: { bot_token: TOKEN } }, "UZ-ZMB-003", "credential add github"],
    [{ github: { host: "https://github.com", token: TOKEN } }, "UZ-FW-003", "--host api.github.com"],
    [{ github: { host: "*.example.com", token: TOKEN } }, "UZ-FW-003", "--host <host>"],
  ])("names the fix for %j, and sends nothing", async (credentials, code, fix) => {
    const agent = setUp(credentials);
    expect(await problemOf(agent.call("github.runs", run))).toMatchObject({
      code,
      hint: expect.stringContaining(fix),
    });
    expect(agent.requests).toEqual([]);
  });
});

describe("a rate limit", () => {
  it("is waited out when it is short", async () => {
    const agent = setUp();
    agent.once(/issues/, answer(429, { "retry-after": "0" }));
    agent.once(/issues/, answer(403, { "retry-after": "0" }));
    expect(await agent.call("github.issue", issue)).toMatchObject({ number: 1 });
    expect(agent.requests).toHaveLength(3);
  });

  it("is tried three times at most", async () => {
    const agent = setUp();
    for (let count = 0; count < 4; count++) agent.once(/issues/, answer(429, { "retry-after": "0" }));
    expect(await problemOf(agent.call("github.issue", issue))).toMatchObject({ code: "UZ-TOOL-002" });
    expect(agent.requests).toHaveLength(3);
  });

  it.each([
    [120, answer(429, { "retry-after": "120" })],
    [60, answer(429)],
    [60, answer(403, {}, '{"message":"You have exceeded a secondary rate limit."}')],
    [
      expect.closeTo(900, -1),
      () =>
        answer(403, {
          "x-ratelimit-remaining": "0",
          "x-ratelimit-reset": `${Math.round(Date.now() / 1000) + 900}`,
        })(),
    ],
  ])("of %s seconds is reported at once", async (retryAfterSeconds, limited) => {
    const agent = setUp();
    agent.once(/runs/, limited);
    expect(await problemOf(agent.call("github.runs", run))).toMatchObject({
      code: "UZ-TOOL-002",
      retryAfterSeconds,
    });
    expect(agent.requests).toHaveLength(1);
  });

  it("is waited out for a second when GitHub does not say when it ends", async () => {
    const agent = setUp();
    for (let count = 0; count < 3; count++) agent.once(/runs/, answer(403, { "x-ratelimit-remaining": "0" }));
    expect(await problemOf(agent.call("github.runs", run))).toMatchObject({
      code: "UZ-TOOL-002",
      retryAfterSeconds: 1,
    });
  });

  it("is not waited for once the run is killed", async () => {
    const agent = setUp();
    agent.once(/issues/, answer(429, { "retry-after": "10" }));
    setTimeout(() => agent.stop.abort(), 50);
    await expect(agent.call("github.issue", issue)).rejects.toMatchObject({ name: "AbortError" });
    expect(agent.requests).toHaveLength(1);
  });
});

describe("a failure", () => {
  it.each([
    ["a 5xx", answer(503)],
    ["an answer that is not JSON", answer(200, {}, "<html>")],
    ["an answer over 8 MiB", answer(200, {}, `"${"x".repeat(8 * 2 ** 20)}"`)],
  ])("by %s leaves a write unknown, and a read failed", async (_, failure) => {
    const agent = setUp();
    agent.once(/issues/, failure);
    agent.once(/runs/, failure);
    expect((await problemOf(agent.call("github.issue", issue))).code).toBe("UZ-TOOL-003");
    expect((await problemOf(agent.call("github.runs", run))).code).toBe("UZ-TOOL-002");
    expect(agent.requests).toHaveLength(2);
  });

  it("gives the service's reason, short and without the token, and a next step", async () => {
    const agent = setUp();
    agent.once(/issues/, answer(403, {}, `${TOKEN} may not ${"do this ".repeat(500)}`));
    const { code, message, hint } = await problemOf(agent.call("github.issue", issue));
    expect([code, hint]).toEqual(["UZ-TOOL-002", expect.stringContaining("permission")]);
    expect(message).toMatch(/^GitHub answered 403: .* may not do this .{0,600}$/);
    expect(message).not.toContain(TOKEN);
  });
});

describe("a model's text", () => {
  it("stays one segment of a path, or is refused", async () => {
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string({ unit: fc.constantFrom(..."./\\?#%\t", "%2e") }),
    );
    await fc.assert(
      fc.property(text, (value) => {
        if (["", ".", ".."].includes(value))
          return void expect(() => path`/a/${value}/b`).toThrow("cannot be");
        const { pathname } = new URL(`https://api.test${path`/a/${value}/b`}`);
        expect(pathname.split("/").map(decodeURIComponent)).toEqual(["", "a", value, "b"]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("stays one value of a query, and never expands a secret", async () => {
    const agent = setUp({ github: { token: TOKEN, allow_in: ["query", "body"] } });
    const text = "x&per_page=100#${secrets.github.token}";
    agent.once(/runs/, () => Response.json({ workflow_runs: [] }));
    await agent.call("github.runs", { owner: "acme", repo: "shop", branch: text });
    await agent.call("github.issue", { ...issue, title: text });
    expect(agent.requests[0].url.searchParams.get("branch")).toBe(text);
    expect(JSON.parse(agent.requests[1].body).title).toBe(text);
  });
});

it.each([
  ["iso-8859-1", Buffer.from('{"ok":true,"messages":[{"text":"Störung"}]}', "latin1")],
  ['"UTF-16LE"', Buffer.from('{"ok":true,"messages":[{"text":"Störung"}]}', "utf16le")],
  ["binary", Buffer.from('{"ok":true,"messages":[{"text":"Störung"}]}')],
])("reads an answer in the charset %s", async (charset, body) => {
  const { call, once } = setUp({ slack: { bot_token: "xoxb-0123456789" } });
  once(/history/, answer(200, { "content-type": `application/json; charset=${charset}` }, body));
  expect((await call("slack.history", { channel: "C1" })).messages).toEqual([{ text: "Störung" }]);
});

it("keeps a base URL's path", async () => {
  const slack = { bot_token: "xoxb-0123456789", base_url: "https://proxy.example.com/slack" };
  const { call, once, requests } = setUp({ slack });
  once(/history/, () => Response.json({ ok: true, messages: [] }));
  await call("slack.history", { channel: "C1" });
  expect(requests[0].url.href).toContain("https://proxy.example.com/slack/api/conversations.history");
});
