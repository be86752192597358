import { array, assert, asyncProperty, constantFrom, integer, tuple } from "fast-check";
import { expect, test } from "vitest";
import { resultTools } from "../../../src/tools/results.ts";
import { failure, guarded, SECRET, streamOf } from "../firewall/outside.ts";
import { withResults } from "./support.ts";

async function* textStreamOf(pieces, onEnd = () => {}) {
  try {
    for (const piece of pieces) {
      if (piece instanceof Error) throw piece;
      yield piece;
    }
  } finally {
    onEnd();
  }
}

const steps = (from, count) =>
  Array.from(
    { length: count },
    (_, index) => `step ${from + index}: compiled module, nothing to report\n`,
  ).join("");

async function readAll(results, id) {
  let text = "";
  for (let offset = 0; offset !== undefined; ) {
    const page = await results.read(id, { offset });
    const [heading] = page.split("\n", 1);
    expect(page.isWellFormed() && page.length <= 16_000).toBe(true);
    text += page.slice(heading.length + 1);
    offset = heading.includes("Go on") ? Number(/offset (\d+)/.exec(heading)[1]) : undefined;
  }
  return text;
}

test("small text comes back as it is, and writes no row", () =>
  withResults(async (results, _, sql) => {
    const text = "é".repeat(16_000);
    expect(await results.keep(text)).toBe(text);
    expect(await results.keep([text.slice(0, 9), text.slice(9)])).toBe(text);
    expect(await results.keep([])).toBe("");
    expect(sql.exec("SELECT id FROM result_chunks").toArray()).toEqual([]);
  }));

test("the only error in the middle of a 6 MB log is in the view, and is found by searching", () =>
  withResults(async (results, store, sql) => {
    const parts = [steps(1, 65_000), "ld: error: undefined symbol _ssl\n", steps(65_002, 65_000)];
    const view = await results.keep(parts);
    expect(view).toMatch(/"r1".* 130001 lines.*\n1: step 1:.*\n65001: ld: error.*step 130001:/s);
    expect(await results.keep(view)).toBe(view);
    expect(store.bytesOf(1)).toBe(parts.join("").length);
    expect(sql.exec("SELECT max(bytes) AS most FROM result_chunks").one().most).toBeLessThan(500_000);

    const [search, read] = resultTools.map(
      (tool) => (args) => tool.run(tool.parameters.parse(args), { results }),
    );
    expect((await search({ id: "r1", query: "UNDEFINED symbol", context: 1 })).split("\n")).toEqual([
      "65000- step 65000: compiled module, nothing to report",
      "65001: ld: error: undefined symbol _ssl",
      "65002- step 65002: compiled module, nothing to report",
      "[Matches: 1. There are no more.]",
    ]);
    expect(await read({ id: "r1", line: 65_001, offset: 0, lines: 1 })).toMatch(
      /lines 65001-65001 of 130001.*\nld: error.*_ssl\n$/,
    );
  }));

test("a stream is stored as it arrives", () =>
  withResults(async (results, store) => {
    const unstored = [];
    function* pieces() {
      for (let sent = 0; sent < 40; sent++) {
        unstored.push(sent * 50_000 - store.bytesOf(1));
        yield "x".repeat(50_000);
      }
    }
    await results.keep(pieces());
    expect(Math.max(...unstored)).toBeLessThan(300_000);
  }));

test("one giant line is searched across chunk borders, and read by offset", () =>
  withResults(async (results) => {
    const view = await results.keep(`İ${"🛰".repeat(65_533)}Needle(a+)+$${"🛰".repeat(200_000)}`);
    expect(view.isWellFormed() && view.length < 9000).toBe(true);
    const found = results.search("r1", "needle(a+)+$");
    expect(found).toMatch(/^1: …🛰+Needle\(a\+\)\+\$🛰+… \[offset 131067\]\n\[Matches: 1\./u);
    expect(await results.read("r1", { offset: 131_067 })).toContain("]\nNeedle");
    expect((await results.read("r1", { offset: 2 })).isWellFormed()).toBe(true);
    expect(results.search("r1", ".*")).toContain("No match");
  }));

test("searches page through every match", () =>
  withResults(async (results) => {
    await results.keep(steps(1, 9000));
    const lines = [];
    for (let offset = 0; !Number.isNaN(offset); ) {
      const page = results.search("r1", "00: compiled", { offset, context: 10 });
      expect(page.length).toBeLessThan(16_000);
      lines.push(...[...page.split("[Later")[0].matchAll(/^(\d+): /gm)].map(([, line]) => Number(line)));
      offset = Number(/Go on from offset (\d+)/.exec(page)?.[1]);
    }
    expect(lines).toEqual(Array.from({ length: 90 }, (_, index) => (index + 1) * 100));
  }));

test("any text reads back exactly, by pages and by lines", () => {
  const runs = array(
    tuple(constantFrom("a", "🛰", "\n", "é\0", "line\r\n", "error "), integer({ min: 1, max: 40_000 })),
    { minLength: 1 },
  );
  return assert(
    asyncProperty(runs, integer({ min: 0 }), (runs, pick) =>
      withResults(async (results) => {
        const text = runs.map(([unit, count]) => unit.repeat(count)).join("");
        results.store("payload", text);
        expect((await readAll(results, "payload")) === text).toBe(true);
        const lines = text.split(/(?<=\n)/);
        const line = (pick % lines.length) + 1;
        const page = await results.read("payload", { line, lines: 1 });
        expect(page).toContain(`lines ${line}-${line} of ${lines.length}.`);
        expect(lines[line - 1].startsWith(page.slice(page.indexOf("\n") + 1))).toBe(true);
        const view = await results.keep(text);
        expect(view.isWellFormed() && view.length <= 16_000).toBe(true);
      }),
    ),
    { seed: 5, numRuns: 30 },
  );
});

test("a secret on a chunk's border is redacted before the cut", () =>
  withResults(async (results) => {
    const { send } = guarded(
      () => new Response(streamOf(["x".repeat(131_068) + SECRET.slice(0, 4), `${SECRET.slice(4)}!`])),
    );
    await results.keep((await send()).body);
    expect((await readAll(results, "r1")).slice(131_067)).toMatch(/^x(\[REDACTED\]"?)+!$/);
  }));

test("past its limits a result is cut short and says so", () =>
  withResults(
    async (results, store) => {
      let isCancelled = false;
      const long = () =>
        textStreamOf(Array(50).fill("x".repeat(2 ** 17)), () => {
          isCancelled = true;
        });
      expect(await results.keep(long())).toContain("a result may take 1 MiB");
      expect(isCancelled).toBe(true);
      expect(await results.keep(long())).toContain("only its first part: a run's results may take 1.5 MiB");
      expect(await results.keep(long())).toMatch(/^x+…\n\[The rest was not kept/);
      expect(store.bytesOf(1)).toBe(1.5 * 2 ** 20);
    },
    { resultBytes: 2 ** 20, runBytes: 1.5 * 2 ** 20 },
  ));

test("a stream that breaks leaves nothing behind", () =>
  withResults(async (results, store) => {
    expect((await failure(results.keep(textStreamOf([steps(1, 9000), new Error("reset")])))).message).toBe(
      "reset",
    );
    expect(store.bytesOf(1)).toBe(0);
  }));

test("results have ids of their own, belong to one event, and are erased with it", () =>
  withResults(async (results, store) => {
    await Promise.all(["a", "b"].map((letter) => results.keep(Array(4).fill(letter.repeat(100_000)))));
    expect(
      [await readAll(results, "r1"), await readAll(results, "r2")]
        .map((text) => [...new Set(text)].join(""))
        .sort(),
    ).toEqual(["a", "b"]);
    store.port(2).store("payload", "first");
    store.port(2).store("payload", "second");
    await expect(store.port(2).read("r1")).rejects.toThrow('no stored result "r1"');
    await expect(store.port(2).read("payload", { line: 2 })).rejects.toThrow("has only 1 lines");
    store.erase(1);
    expect([store.bytesOf(1), await readAll(store.port(2), "payload")]).toEqual([0, "first"]);
  }));
