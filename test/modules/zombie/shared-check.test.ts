import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { sharedCheck } from "../../../src/api/events/shared-check.ts";

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const taking = (ms) => vi.fn(() => wait(ms));

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  vi.stubGlobal("scheduler", { wait });
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("those who join a check get the time at which it began, and other keys run their own", async () => {
  const [first, joined, other] = [taking(50), taking(50), taking(50)];
  const times = [sharedCheck("a", first)];
  await vi.advanceTimersByTimeAsync(20);
  times.push(sharedCheck("a", joined), sharedCheck("b", other));
  await vi.runAllTimersAsync();
  expect(await Promise.all(times)).toEqual([0, 0, 20]);
  expect([first, joined, other].map(({ mock }) => mock.calls.length)).toEqual([1, 0, 1]);
});

test("a check that has ended is not used again", async () => {
  const verify = vi.fn(async () => {});
  await sharedCheck("a", verify);
  await sharedCheck("a", verify);
  expect(verify).toHaveBeenCalledTimes(2);
});

test("when a check fails, those who joined it run their own", async () => {
  const failing = (message) => () => wait(50).then(() => Promise.reject(new Error(message)));
  const results = Promise.allSettled(
    [failing("first"), failing("second"), taking(50)].map((verify) => sharedCheck("a", verify)),
  );
  await vi.runAllTimersAsync();
  expect((await results).map(({ reason, value }) => reason?.message ?? value)).toEqual([
    "first",
    "second",
    50,
  ]);
});

test("a check whose request was cancelled holds others up for half a second at most", async () => {
  void sharedCheck("a", () => new Promise(() => {}));
  const time = sharedCheck("a", taking(50));
  await vi.runAllTimersAsync();
  expect(await time).toBe(500);
});
