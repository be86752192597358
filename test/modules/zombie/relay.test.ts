import { afterEach, expect, test, vi } from "vitest";
import { relay } from "../../../src/api/events/relay.ts";

afterEach(() => vi.useRealTimers());

test("a stream that stays busy asks its client to connect again before it runs out of D1 queries", async () => {
  vi.useFakeTimers();
  const socket = Object.assign(new EventTarget(), { accept() {}, close: vi.fn() });
  const check = vi.fn(async () => Date.now());
  const watcher = { send: vi.fn(), close: vi.fn() };
  relay({ socket, check }, watcher);
  for (let second = 0; second < 400; second++) {
    await vi.advanceTimersByTimeAsync(1000);
    socket.dispatchEvent(new MessageEvent("message", { data: "{}" }));
  }
  expect(check).toHaveBeenCalledTimes(250);
  expect(watcher.send).toHaveBeenCalledTimes(250);
  expect(watcher.close).toHaveBeenCalledExactlyOnceWith(1012, "Connect again.");
});
