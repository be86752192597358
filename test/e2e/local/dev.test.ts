import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { modelStandIn } from "../../../cli/demo/stand-ins/model.ts";
import { scratchFolder } from "../support/cleanup.ts";
import { createCli } from "../support/cli.ts";
import { filesHolding } from "../support/files.ts";
import { startDev } from "../support/platform.ts";

const MODEL_KEY = "fw-key-from-the-environment";

const FETCHER = {
  source_markdown: "Fetch what you are told to.",
  trigger_markdown: `---
name: fetcher
x-usezombie:
  triggers: [{ type: api }]
  tools: [http_request]
  network: { allow: [routed.test, unrouted.test] }
  budget: { daily_dollars: 5 }
---
`,
};

const mayFinish = Promise.withResolvers();

/** Holds its last words back until the test has seen the first. */
function slowReply() {
  const event = (content, finish_reason) =>
    Buffer.from(
      `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`,
    );
  async function* events() {
    yield event("First words.\n", null);
    await mayFinish.promise;
    yield event("Last words.", "stop");
  }
  return new Response(ReadableStream.from(events()), { headers: { "content-type": "text/event-stream" } });
}

/** Makes the request that the message names, and answers with the tool's result. */
const obedientModel = modelStandIn({
  apiKey: MODEL_KEY,
  script({ messages }) {
    const { role, content } = messages.at(-1);
    if (role === "tool") return { text: content };
    if (content.includes("slowly")) return slowReply();
    const [, method, url] = /(GET|POST) (https:[\w./?=%&-]+)/.exec(content);
    const request = {
      method,
      url,
      headers: { "x-trace": "t-1" },
      body: method === "POST" ? "ping" : undefined,
    };
    return { toolCalls: [{ name: "http_request", arguments: request }] };
  },
});

/** The live processes below one, parents first. */
function descendantsOf(pid) {
  const all = liveProcesses();
  const below = (parent) =>
    all.filter((each) => each.parent === parent).flatMap((each) => [each, ...below(each.pid)]);
  return below(pid);
}

function liveProcesses() {
  const listing = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,comm="], { encoding: "utf8" });
  return [...listing.matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.*)$/gm)].map(([, pid, parent, name]) => ({
    pid: Number(pid),
    parent: Number(parent),
    name,
  }));
}

describe("a running platform", () => {
  const received = [];
  const routed = {
    async fetch(request) {
      received.push({ url: request.url, trace: request.headers.get("x-trace"), body: await request.text() });
      return request.url.endsWith("/away")
        ? Response.redirect("https://unlisted.test/")
        : new Response("pong");
    },
  };
  let platform: Awaited<ReturnType<typeof startDev>>;

  async function toolCallFor(message) {
    await platform.cli.run(["steer", "fetcher", message]);
    return (await platform.cli.json(["events", "fetcher", "--limit", "1"])).trail[0];
  }

  beforeAll(async () => {
    platform = await startDev({
      hosts: { "api.fireworks.ai": obedientModel, "routed.test": routed, "unlisted.test": routed },
      env: { FIREWORKS_API_KEY: MODEL_KEY },
    });
    const params = { workspace_id: platform.workspaceId };
    await platform.api.call("POST /v1/workspaces/{workspace_id}/zombies", { params, body: FETCHER });
  });

  test("--json prints one line, and the CLI is logged in", async () => {
    expect(Object.keys(JSON.parse(platform.dev.output.stdout))).toEqual(["api_url", "token", "workspace_id"]);
    expect(platform.apiUrl).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect((await platform.cli.json(["list"])).items).toMatchObject([{ name: "fetcher" }]);
  });

  test("--route keeps the path, query, headers and body", async () => {
    const url = "https://routed.test/a%20b?c=d&e=%2F";
    expect(await toolCallFor(`POST ${url}`)).toMatchObject({
      status: "ok",
      result: expect.stringContaining("pong"),
    });
    expect(received.at(-1)).toEqual({ url, trace: "t-1", body: "ping" });
  });

  test("a routed reply streams all the way to `steer`", async () => {
    const steer = platform.cli.start(["steer", "fetcher", "Answer slowly"], { stdin: "" });
    await steer.waitFor(/First words/);
    mayFinish.resolve();
    expect(await steer.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Last words.") });
  });

  test("a route is no way around the firewall, directly or by redirect", async () => {
    for (const url of ["https://unlisted.test/", "https://routed.test/away"]) {
      expect((await toolCallFor(`GET ${url}`)).error.code).toMatch(/^UZ-FW-/);
    }
    expect(received.filter(({ url }) => url.includes("unlisted"))).toEqual([]);
  });

  test("--offline refuses a host without a route", async () => {
    const { status, error } = await toolCallFor("GET https://unrouted.test/");
    expect(status).toBe("error");
    expect(error.message).toContain("offline");
  });

  test("the keys are private, and the model key is in no file", () => {
    const keys = join(platform.stateDir, "keys.json");
    expect(statSync(keys).mode & 0o777).toBe(0o600);
    expect(JSON.parse(readFileSync(keys, "utf8")).MASTER_KEY_1).toMatch(/^[\w+/]{43}=$/);
    expect(obedientModel.requests).not.toEqual([]);
    expect(filesHolding(platform.stateDir, MODEL_KEY)).toEqual([]);
  });

  test.concurrent.for([
    ["PORT_IN_USE", () => ["--port", new URL(platform.apiUrl).port]],
    ["STATE_IN_USE", () => ["--port", "0", "--state", platform.stateDir]],
  ])("a second platform fails with %s and the flag to change", async ([code, flags], { expect }) => {
    const result = await createCli().run(["dev", "--json", ...flags()]);
    expect(result.code).toBe(1);
    expect(JSON.parse(result.stdout).error).toMatchObject({
      code,
      hint: expect.stringMatching(/--port|--state/),
    });
  });
});

describe("ending it", () => {
  const stateDir = scratchFolder();
  const workspaces = new Set();

  test.for([
    ["Ctrl-C", (dev) => dev.kill("SIGINT"), { code: 130 }],
    ["kill -9", (dev) => dev.kill("SIGKILL"), { signal: "SIGKILL" }],
    ["kill -9 of its second Node", (_, [host]) => process.kill(host.pid, "SIGKILL"), { code: 1 }],
  ])("%s leaves no process, and the state is there at the next start", async ([, end, ending]) => {
    const { dev, workspaceId } = await startDev({ stateDir });
    expect(workspaces.add(workspaceId).size).toBe(1);
    const started = descendantsOf(dev.child.pid);
    expect(started.map(({ name }) => name).join()).toContain("workerd");

    end(dev, started);
    expect(await dev.ended).toMatchObject(ending);
    const survivors = () => liveProcesses().filter(({ pid }) => started.some((each) => each.pid === pid));
    await vi.waitFor(() => expect(survivors()).toEqual([]), 5000);
  });
});

test("a state folder that has lost its keys gets no new ones", async () => {
  const stateDir = scratchFolder();
  mkdirSync(join(stateDir, "storage"));
  const { code, stderr } = await createCli().run(["dev", "--port", "0", "--state", stateDir]);
  expect(code).toBe(1);
  expect(stderr).toContain("keys.json is missing or damaged");
});

test("a login to another platform stays the default, and the suggested commands name this one", async () => {
  const cli = createCli();
  const remote = "https://agents.example.test";
  const path = join(cli.stateDir, "credentials.json");
  const login = { token: "remote-token", saved_at: 1 };
  writeFileSync(path, JSON.stringify({ version: 1, last_login_url: remote, logins: { [remote]: login } }));

  await cli.start(["dev", "--offline", "--port", "0"]).waitFor(/ list --api http:\/\/127\.0\.0\.1:\d+\n/);
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({
    last_login_url: remote,
    logins: { [remote]: login },
  });
});

test.for([
  [["--route", "slack.com"], "a host name and a URL"],
  [["--route", "slack.com=localhost:4000"], "a host name and a URL"],
  [["--route", "slack.com=http://127.0.0.1:4000/api"], "just the origin, http://127.0.0.1:4000"],
  [["--port", "70000"], "from 0 to 65535"],
])("dev %j is bad usage", async ([flags, advice]) => {
  const { code, stderr } = await createCli().run(["dev", ...flags]);
  expect(code).toBe(2);
  expect(stderr).toContain(advice);
});
