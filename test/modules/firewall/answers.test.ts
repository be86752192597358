import { expect, test, vi } from "vitest";
import { readText } from "../../../src/firewall/answer.ts";
import { failure, guarded, SECRET, streamOf } from "./outside.ts";

const untilAborted = (signal) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

test("an answer is redacted in its headers, and in a body that arrives byte by byte", async () => {
  const bytes = new TextEncoder().encode(JSON.stringify({ note: "naïve 🛰", echo: SECRET }));
  const headers = { "x-echo": encodeURIComponent(SECRET), "set-cookie": "id=1", "content-length": "99" };
  const { send } = guarded(
    () =>
      new Response(streamOf([...bytes].map((byte) => Uint8Array.of(byte))), {
        status: 418,
        statusText: SECRET,
        headers,
      }),
  );
  const response = await send();
  expect(response.status).toBe(418);
  expect(JSON.stringify(response)).not.toContain("9041");
  expect([...response.headers]).toEqual([["x-echo", "[REDACTED]"]]);
  expect(JSON.parse(await readText(response))).toEqual({ note: "naïve 🛰", echo: "[REDACTED]" });
});

test("an answer without a body passes", async () => {
  const { send } = guarded(() => new Response(null, { status: 304 }));
  expect((await send()).status).toBe(304);
});

test("a network error is redacted, and keeps no cause", async () => {
  const { send } = guarded(() => Promise.reject(new Error(`lost ${encodeURIComponent(SECRET)}`)));
  expect(await failure(send())).toMatchObject({
    code: "UZ-TOOL-003",
    message: "No full answer from a.test: lost [REDACTED]",
    cause: undefined,
  });
});

test("a body that breaks off in the middle of a secret gives up none of it", async () => {
  const { send } = guarded(() => new Response(streamOf([`key: ${SECRET.slice(0, 9)}`, new Error("reset")])));
  const { body } = await send();
  expect((await body.next()).value).toBe("key: ");
  expect((await failure(body.next())).code).toBe("UZ-TOOL-003");
});

test("silence ends a call, before the answer and within it", async () => {
  const { send } = guarded(({ url }, signal) =>
    url.endsWith("/body")
      ? new Response(new ReadableStream({ pull: () => untilAborted(signal) }))
      : untilAborted(signal),
  );
  const silent = { code: "UZ-TOOL-003", message: expect.stringContaining("silent for 0.02 s") };
  expect(await failure(send({ timeoutMs: 20 }))).toMatchObject(silent);
  const response = await send({ url: "https://a.test/body", timeoutMs: 20 });
  expect(await failure(readText(response))).toMatchObject(silent);
});

test("ending the run ends a call in flight", async () => {
  const run = new AbortController();
  const { send, sent } = guarded((_, signal) => untilAborted(signal), { signal: run.signal });
  const pending = failure(send({ method: "POST" }));
  await expect.poll(() => sent).toHaveLength(1);
  run.abort();
  expect(await pending).toMatchObject({ code: "UZ-TOOL-003", message: expect.stringContaining("cancelled") });
});

test("a body past its limit fails, and the rest is not fetched", async () => {
  let isCancelled = false;
  const body = () =>
    streamOf(Array(100).fill("x".repeat(2 ** 19)), () => {
      isCancelled = true;
    });
  const { send } = guarded(() => new Response(body()));
  const response = await send({ maxBytes: 2 ** 20 });
  expect(await failure(readText(response))).toMatchObject({
    code: "UZ-TOOL-007",
    message: expect.stringContaining("1 MiB"),
  });
  expect(isCancelled).toBe(true);
});

test.each([
  ["discarding it", (answer) => answer.discard()],
  [
    "leaving it half read",
    async ({ body }) => {
      for await (const _ of body) break;
    },
  ],
])("%s frees an answer's connection", async (_, leave) => {
  const onCancel = vi.fn();
  const { send } = guarded(() => new Response(streamOf(Array(100).fill("a line\n"), onCancel)));
  await leave(await send());
  expect(onCancel).toHaveBeenCalledOnce();
});

test("a byte order mark is dropped, unless the request keeps it", async () => {
  const { send } = guarded(() => new Response('\ufeff{"ok":true}'));
  expect(await readText(await send())).toBe('{"ok":true}');
  expect(await readText(await send({ keepBom: true }))).toBe('\ufeff{"ok":true}');
});
