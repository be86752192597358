import { expect, it } from "vitest";
import { quotesIn, traceQuotes } from "../../../src/agent/evidence.ts";

const textsIn = (message) => quotesIn(message).map(({ text }) => text);
const isFound = (message, text) =>
  traceQuotes(quotesIn(message), [{ eventId: "e", text, echoes: "" }]).every(({ source }) => source);

it.each([
  ["```sh\nline one\n\nline two\n```", ["line one", "line two"]],
  ["```exit 1```", ["exit 1"]],
  ["~~~\nnever closed", ["never closed"]],
  ["Log:\n\n    indented line\n    another", ["indented line", "another"]],
  ["- a list\n\n    - nested item", []],
  ["> quoted\n>> deeper", ["quoted", "deeper"]],
  ['It said "no space", then “gave up.”', ["no space", "gave up"]],
  ["It said 'no space left', and it's the user's disk", ["no space left"]],
  ["<pre>in html</pre>", ["in html"]],
  [
    "See [the run](https://ci.test/runs/12), or <https://ci.test/a|this>.",
    ["https://ci.test/runs/12", "https://ci.test/a"],
  ],
  ["Plain words, 5 > 3, and nothing else.", []],
])("%j quotes %j", (message, quotes) => {
  expect(textsIn(message)).toEqual(quotes);
});

it.each([
  ["`Error:  no   space`", "12:00 \u001b[31mError:\u001b[0m no space", true],
  ['`say "hi" \\ bye`', JSON.stringify({ text: 'say "hi" \\ bye' }), true],
  ['"first … last"', "first middle last", true],
  ['"last … first"', "first middle last", false],
  ["`error: no space`", "Error: no space", false],
  ["https://ci.test/runs/12", "at https://ci.test/runs/12.", true],
  ["https://ci.test/runs/12", "at https://ci.test/runs/123", false],
  ["https://ci.test", "at https://ci.test.example.com", false],
])("%j in %j: %j", (message, source, found) => {
  expect(isFound(message, source)).toBe(found);
});
