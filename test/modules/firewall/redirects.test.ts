import { expect, test } from "vitest";
import { readText } from "../../../src/firewall/answer.ts";
import { bearerAuth } from "../../../src/firewall/auth.ts";
import { credentialA, failure, guarded, redirect, SECRET, TOKEN } from "./outside.ts";

const auth = bearerAuth("a");
const hops =
  (...answers) =>
  () =>
    answers.shift() ?? new Response("arrived");

test.each([
  ["https://b.test/", "UZ-FW-001"],
  ["//b.test/", "UZ-FW-001"],
  ["https://a.test:8443/", "UZ-FW-001"],
  ["http://a.test/", "UZ-FW-002"],
  ["https://192.0.2.1/", "UZ-FW-002"],
  ["https://u:p@a.test/", "UZ-FW-002"],
  [`https://c.test/?key=${encodeURIComponent(SECRET)}`, "UZ-FW-003"],
])("a redirect to %s gets no request", async (location, code) => {
  const { send, sent } = guarded(hops(redirect(location)));
  expect((await failure(send({ auth }))).code).toBe(code);
  expect(sent).toHaveLength(1);
});

test("a redirect on the same host keeps the credential, and a placeholder in it stays text", async () => {
  const { send, sent } = guarded(hops(redirect(`/v2?k=${TOKEN}`)), {
    credentials: [credentialA({ allow_in: ["query"] })],
  });
  const response = await send({ auth });
  expect(sent[1]).toMatchObject({
    url: `https://a.test/v2?k=${TOKEN}`,
    headers: { authorization: `Bearer ${SECRET}` },
  });
  expect([response.url, response.redirected, await readText(response)]).toEqual([
    "https://a.test/v2",
    true,
    "arrived",
  ]);
});

test("a redirect to itself is cut off", async () => {
  const { send, sent } = guarded(() => redirect("/"));
  expect((await failure(send())).code).toBe("UZ-FW-004");
  expect(sent).toHaveLength(6);
});

test("credentials never cross hosts, even between two that they are bound to, nor come back", async () => {
  const checked = [];
  const { send, sent } = guarded(hops(redirect("https://c.test/"), redirect("https://a.test/back")), {
    credentials: [credentialA({}, ["a.test", "c.test"])],
    checkHost: (host) => checked.push(host),
  });
  await send({
    auth,
    headers: { accept: "text/plain", "User-Agent": TOKEN, "x-key": TOKEN, cookie: "id=1" },
  });
  expect(sent.slice(1).map(({ headers }) => headers)).toEqual([
    { accept: "text/plain" },
    { accept: "text/plain" },
  ]);
  expect(checked).toEqual(["a.test", "c.test", "a.test"]);
});

test.each([
  ["POST", 301, "GET"],
  ["POST", 302, "GET"],
  ["PUT", 303, "GET"],
  ["PUT", 302, "PUT"],
  ["POST", 307, "POST"],
  ["POST", 308, "POST"],
])("a %s that meets %i goes on as a %s", async (method, status, next) => {
  const { send, sent } = guarded(hops(redirect("/next", status)));
  await send({ method, body: "text" });
  expect(sent[1]).toMatchObject({ method: next, body: next === "GET" ? undefined : "text" });
});

test.each([
  ["to an unlisted host", () => [redirect("https://b.test/", 303)], 1],
  ["to another host with its secret body", () => [redirect("https://c.test/", 307)], 1],
  ["to a page that is missing", () => [redirect("/done", 303), new Response("", { status: 404 })], 2],
])("a write that is redirected %s has an unknown outcome", async (_, answers, requests) => {
  const { send, sent } = guarded(hops(...answers()), { credentials: [credentialA({ allow_in: ["body"] })] });
  const problem = await failure(send({ method: "POST", body: TOKEN }));
  expect(problem).toMatchObject({
    code: "UZ-TOOL-003",
    message: expect.stringContaining("received the POST"),
  });
  expect(sent).toHaveLength(requests);
});

const JOB_LOG = "https://api.github.com/repos/o/r/actions/jobs/7/logs";
const SIGNED = "https://blobs.test/log.txt?se=2027-01-01&sig=c2lnbmVk%2Bb25jZQ%3D";
const github = {
  allowedHosts: ["api.github.com", "a.test"],
  credentials: [{ name: "github", fields: { api_token: SECRET }, hosts: ["api.github.com"] }],
};

test("GitHub's signed log URL is fetched without credentials, redacted, and not otherwise reachable", async () => {
  const { send } = guarded(({ url, headers }) => {
    if (url === JOB_LOG) return redirect(SIGNED);
    if (headers.has("authorization")) return new Response("", { status: 403 });
    return new Response(`${url} c2lnbmVk+b25jZQ= on 2027-01-01`, { headers: { "content-location": url } });
  }, github);
  const response = await send({ url: JOB_LOG, auth: bearerAuth("github") });
  expect(await readText(response)).toBe("https://blobs.test/log.txt?[REDACTED] [REDACTED] on 2027-01-01");
  expect(response.headers.get("content-location")).toBe("https://blobs.test/log.txt?[REDACTED]");
  expect(response.url).toBe("https://blobs.test/log.txt");
  expect((await failure(send({ url: SIGNED }))).code).toBe("UZ-FW-001");
});

test.each([
  ["another GitHub path", "https://api.github.com/repos/o/r/tarball", 1],
  ["the same path elsewhere", "https://a.test/repos/o/r/actions/jobs/7/logs", 1],
  ["a second hop", JOB_LOG, 2],
])("the exception does not cover %s", async (_, url, requests) => {
  const { send, sent } = guarded(hops(redirect(SIGNED), redirect("https://b.test/")), github);
  expect((await failure(send({ url }))).code).toBe("UZ-FW-001");
  expect(sent).toHaveLength(requests);
});
