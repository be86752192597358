import { array, assert, constantFrom, oneof, property, string } from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { printJson } from "../../../cli/output/print.ts";
import { plainText, red, render } from "../../../cli/output/text.ts";
import { comparisonLines } from "../../../cli/views/comparison.ts";

const terminal = { isTTY: true, hasColors: () => true };
const pipe = { isTTY: false };
const CONTROL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/u;

const pieces = constantFrom(
  "\x1b",
  "\x1b[",
  "[",
  "]",
  "31",
  ";",
  "m",
  "\x07",
  "\x9b",
  "\r",
  "\x7f",
  "\u202e",
);
const anyText = array(oneof(pieces, string({ unit: "binary" }))).map((parts) => parts.join(""));
const holds = (check) => assert(property(anyText, check), { seed: 7, numRuns: 500 });

afterEach(() => vi.restoreAllMocks());

describe("printed text", () => {
  it("has no control character in a pipe, whatever it was given", () => {
    holds((text) => !CONTROL.test(render(red(text), pipe)));
  });

  it("has only the CLI's own colour on a terminal", () => {
    holds((text) => render(red(text), terminal) === `\x1b[31m${render(text, pipe)}\x1b[39m`);
  });

  it("keeps the words that an escape sequence would hide", () => {
    expect(render("\x1b[8mrm -rf\x1b[0m \x1b]0;naïve 🛰\x07", pipe)).toBe("rm -rf ]0;naïve 🛰");
  });

  it("is escaped in JSON, and reads back unchanged", () => {
    const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
    holds((text) => {
      printJson(text);
      const [line] = write.mock.lastCall;
      return !CONTROL.test(line) && JSON.parse(line) === text;
    });
  });
});

it("a comparison puts a call that the replay lacks after all that came before it", async () => {
  const run = (...names) => [
    { status: "processed", version: 1, trail: names.map((name) => ({ name, status: "ok" })) },
  ];
  const lines = await comparisonLines(run("diff", "logs", "post"), run("logs", "diff"));
  const calls = lines.flatMap((line) => /^✓ (\w+)/.exec(plainText(line))?.[1] ?? []);
  expect(calls).toEqual(["logs", "diff", "post"]);
});
