import { afterEach, expect, it, vi } from "vitest";
import { skills, tools } from "../../../src/tools/lazy-tools.ts";
import { loadAhead } from "../../../src/zombie/run/load-ahead.ts";

afterEach(() => vi.restoreAllMocks());

async function loadedFor(triggers) {
  const loaded = [];
  for (const tool of [...tools, ...skills.flatMap(({ operations }) => operations)])
    vi.spyOn(tool, "load").mockImplementation(async () => loaded.push(tool.name));
  const keyring = { bound: async () => {}, provider: async () => loaded.push("the provider") };
  await loadAhead({ config: { triggers }, keyring: async () => keyring });
  return loaded;
}

it("loads the provider and no tool for an agent that gathers nothing", async () => {
  expect(await loadedFor([{ type: "api" }, { type: "webhook" }])).toEqual(["the provider"]);
});

it("loads the tools that any trigger gathers with, and no others", async () => {
  const triggers = [
    { type: "webhook", gather: [{ tool: "github.failure" }] },
    { type: "cron", gather: [{ tool: "memory_recall" }] },
  ];
  expect(await loadedFor(triggers)).toEqual(["the provider", "memory_recall", "github.failure"]);
});
