import { describe, expect, test } from "vitest";
import { listMcpTools, mcpTool } from "../../../src/mcp/client.ts";
import { parseJson } from "../../../src/text/json.ts";
import { mcpStandIn } from "../../stand-ins/mcp.ts";
import { failure, guarded, redirect, SECRET, streamOf } from "../firewall/outside.ts";

const docs = { name: "docs", url: "https://a.test/mcp", credential: "a" };
const addNote = mcpTool(docs, {
  name: "add_note",
  description: "",
  inputSchema: { type: "object" },
  readOnly: false,
});

describe.each([
  ["a current server", false],
  ["a 2025 server with sessions", true],
])("%s", (_, sessions) => {
  function connect({ onCall = undefined, ...options } = {}) {
    const server = mcpStandIn({ token: SECRET, sessions, ...options });
    const { firewall, sent } = guarded(async (request) =>
      onCall && (await request.clone().text()).includes('"tools/call"') ? onCall() : server.fetch(request),
    );
    const call = async (name, args = {}) => {
      const [spec] = await listMcpTools({ ...docs, tools: [name] }, firewall);
      return mcpTool(docs, JSON.parse(JSON.stringify(spec))).run(args, { firewall });
    };
    return { server, firewall, sent, call };
  }

  test("its tools are named after it, and write unless marked read-only", async () => {
    const tools = (await listMcpTools(docs, connect().firewall)).map((spec) => mcpTool(docs, spec));
    expect(tools.map((tool) => `${tool.name} ${tool.effect({})}`)).toEqual([
      "docs.search read",
      "docs.add_note write",
      "docs.whoami write",
      "docs.reindex write",
    ]);
    expect(tools[0].jsonSchema.required).toEqual(["query"]);
  });

  test("a call runs once, keeps a placeholder as text, and leaves no session open", async () => {
    const { call, server } = connect();
    expect(await call("add_note", { note: "${secrets.a.token}" })).toBe("Saved as note 1.");
    expect([server.notes, server.openSessions()]).toEqual([["${secrets.a.token}"], 0]);
  });

  test("an echoed token is redacted, and an image is only named", async () => {
    expect(await connect().call("whoami")).toBe(
      "You are [REDACTED]\n[The tool returned image/png, which is not text.]",
    );
  });

  test("a tool's error and bad arguments are refusals", async () => {
    const { call } = connect();
    expect(await failure(call("reindex"))).toMatchObject({
      code: "UZ-TOOL-002",
      message: "docs.reindex failed: The index is locked.",
    });
    expect(await failure(call("search", { query: 1 }))).toMatchObject({
      code: "UZ-TOOL-002",
      message: expect.stringContaining("query"),
    });
  });

  test("a tool that it lacks costs only itself, and is reported with the nearest name", async () => {
    const skipped = [];
    const specs = await listMcpTools(
      { ...docs, tools: ["serach", "add_note"] },
      connect().firewall,
      (problem) => skipped.push(problem.message),
    );
    expect(specs.map(({ name }) => name)).toEqual(["add_note"]);
    expect(skipped).toEqual([expect.stringContaining('Did you mean "search"?')]);
  });

  /** Answers one method with JSON text that the official server would never write. */
  function connectWithRaw(method, result) {
    const server = mcpStandIn({ token: SECRET, sessions });
    return guarded(async (request) => {
      const message = await request
        .clone()
        .json()
        .catch(() => ({}));
      if (message.method !== method) return server.fetch(request);
      const json = `{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},"result":{"resultType":"complete","ttlMs":0,"cacheScope":"private",${result(message.params)}}}`;
      if (!sessions) return new Response(json, { headers: { "content-type": "application/json" } });
      const pieces = `event: message\r\ndata: ${json}\r\n\r\n`.match(/.{1,9}/gs);
      return new Response(streamOf(pieces), { headers: { "content-type": "text/event-stream" } });
    });
  }

  test("a tool without a type is mended, and an unreadable one costs only itself, on any page", async () => {
    const { firewall } = connectWithRaw("tools/list", (params) =>
      params?.cursor
        ? '"tools":[{"name":"bare","description":null}]'
        : '"tools":[{"name":"typeless","inputSchema":{"properties":{}}},{"name":"odd","inputSchema":"none"}],"nextCursor":"2"',
    );
    const skipped = [];
    const specs = await listMcpTools(docs, firewall, (problem) => skipped.push(problem.message));
    expect(specs.map(({ name }) => name)).toEqual(["typeless", "bare"]);
    expect(skipped).toEqual([expect.stringContaining('"odd"')]);
  });

  test.each([
    [
      '"content":[{"type":"text","text":"Found 1."}],"structuredContent":{"id":7615900000000001231}',
      'Found 1.\n{"id":7615900000000001231}',
    ],
    [
      '"content":[{"type":"text","text":"{\\"id\\": 7615900000000001231}"}],"structuredContent":{"id":7615900000000001231}',
      '{"id": 7615900000000001231}',
    ],
    [
      '"content":[{"type":"resource_link","name":"Runbook","uri":"docs://1","description":"Roll back first"}]',
      "[Runbook](docs://1) Roll back first",
    ],
    [
      `"content":[{"type":"resource","resource":{"uri":"docs://log","mimeType":"text/plain","blob":"${btoa("exit 137")}"}}]`,
      "docs://log:\nexit 137",
    ],
  ])("all of the result %s reaches the model", async (result, text) => {
    expect(
      await addNote.run(
        {},
        connectWithRaw("tools/call", () => result),
      ),
    ).toBe(text);
  });

  test("a long id in the arguments is sent exactly", async () => {
    const { call, sent } = connect();
    await call("add_note", parseJson('{"note":"x","id":7615900000000001231}'));
    expect(sent.find(({ body }) => body?.includes('"tools/call"')).body).toContain(
      '"id":7615900000000001231',
    );
  });

  test("too many tools are refused, until `tools` picks some", async () => {
    const { firewall, call } = connect({ extraTools: 70 });
    expect((await failure(listMcpTools(docs, firewall))).code).toBe("UZ-TOOL-007");
    expect(await call("search", { query: "db" })).toContain("Runbook for db");
  });

  test("a wrong token names the credential", async () => {
    const problem = await failure(listMcpTools(docs, connect({ token: "another-one" }).firewall));
    expect(problem).toMatchObject({ code: "UZ-TOOL-002", hint: 'Check the token in the credential "a".' });
  });

  test.each([
    ["breaks off", ["Forb", new Error("reset")]],
    ["is too large", ["x".repeat(5 * 2 ** 20)]],
  ])("a refused write is known not to have happened, even if the explanation %s", async (_, pieces) => {
    const { firewall } = connect({ onCall: () => new Response(streamOf(pieces), { status: 403 }) });
    expect(await failure(addNote.run({ note: "x" }, { firewall }))).toMatchObject({
      code: "UZ-TOOL-002",
      hint: 'Check the token in the credential "a".',
    });
  });

  test.each([
    ["a lost connection", () => Promise.reject(new Error("reset"))],
    ["a gateway's error", () => new Response("", { status: 502 })],
    [
      "a broken stream",
      () =>
        new Response(streamOf([new Error("reset")]), { headers: { "content-type": "text/event-stream" } }),
    ],
    ["an oversized answer", () => Response.json("x".repeat(5 * 2 ** 20))],
    ["a 202, whose reply would come on a stream that is not open", () => new Response(null, { status: 202 })],
    ["JSON that holds no reply", () => Response.json({ jsonrpc: "2.0", method: "notifications/message" })],
    [
      "a stream that ends before its reply",
      () => new Response(": working\n\n", { headers: { "content-type": "text/event-stream" } }),
    ],
  ])("after %s, a write has an unknown outcome and is not sent again", async (_, onCall) => {
    const { firewall, sent } = connect({ onCall });
    expect((await failure(addNote.run({ note: "x" }, { firewall }))).code).toBe("UZ-TOOL-003");
    expect(sent.filter(({ body }) => body?.includes('"tools/call"'))).toHaveLength(1);
  });
});

test("a 2025 server that only acknowledges a method that it does not know is still used", async () => {
  const server = mcpStandIn({ token: SECRET, sessions: true });
  const { firewall } = guarded(async (request) =>
    (await request.clone().text()).includes('"server/discover"')
      ? new Response(null, { status: 202 })
      : server.fetch(request),
  );
  expect(await addNote.run({ note: "x" }, { firewall })).toBe("Saved as note 1.");
});

test("a write to a server that is down is known not to have happened", async () => {
  const { firewall } = guarded(() => Promise.reject(new Error("refused")));
  expect(await failure(addNote.run({}, { firewall }))).toMatchObject({
    code: "UZ-TOOL-002",
    message: expect.stringContaining("was not called"),
  });
});

test("the allowlist, the binding and the redirect rules hold for MCP", async () => {
  const { firewall, sent } = guarded(() => redirect("https://b.test/mcp", 307));
  const listAt = (url) => failure(listMcpTools({ ...docs, url }, firewall));
  expect((await listAt("https://b.test/mcp")).code).toBe("UZ-FW-001");
  expect((await listAt("https://c.test/mcp")).code).toBe("UZ-FW-003");
  expect((await listAt(docs.url)).message).toContain("b.test is not allowed");
  expect(new Set(sent.map(({ url }) => url))).toEqual(new Set([docs.url]));
});
