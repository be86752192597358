// How long the dashboard's pages take to open as history grows: `node bench/dashboard.ts`, after a build.
import { globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { chromium } from "playwright-core";
import { streamRun } from "../cli/client/stream.ts";
import { modelStandIn } from "../cli/demo/stand-ins/model.ts";
import { type OwnedPlatform, withPlatform } from "../cli/local/owned-platform.ts";
import { ownerSignIn } from "../cli/local/owner.ts";
import { serveHosts } from "../cli/local/serve-hosts.ts";
import { chromiumPath } from "../scripts/chromium.ts";
import { median } from "./statistics.ts";

const EVENTS = { small: 100, large: 100_000 };
const AGENTS = 1000;
const ROUNDS = 9;
const KEY = "bench-model-key";

/** Each page, with what is on it once it has opened. */
const PAGES = [
  ...Object.keys(EVENTS).flatMap((name) => [
    [`/agents/${name}`, ".event"],
    [`/agents/${name}?show=failed`, ".empty"],
    [`/agents/${name}/steer`, ".said"],
  ]),
  ["", ".event"],
] as [path: string, selector: string][];

async function runOnceEach({ api, workspaceId: workspace_id }: OwnedPlatform): Promise<void> {
  for (const name of Object.keys(EVENTS)) {
    const params = { workspace_id, zombie_id: name };
    const trigger_markdown = `---\nname: ${name}\ntrigger: { type: api }\nbudget: { daily_dollars: 5 }\n---\n`;
    await api.call("POST /v1/workspaces/{workspace_id}/zombies", {
      params,
      body: { trigger_markdown, source_markdown: "Watch." },
    });
    const { event_id } = await api.call("POST /v1/workspaces/{workspace_id}/zombies/{zombie_id}/messages", {
      params,
      body: { message: name },
    });
    await streamRun(api, params, event_id, () => {});
    await api.call("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events", { params });
  }
}

const upTo = (count: number): string =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

/** Copies each agent's one run, in its Durable Object and in D1, as older deliveries. */
function multiply(stateDir: string): void {
  const stores = globSync(join(stateDir, "storage/{d1/*,do/*ZombieObject}/*.sqlite"));
  for (const file of stores.filter((path) => !path.endsWith("metadata.sqlite"))) {
    const db = new DatabaseSync(file);
    for (const [name, count] of Object.entries(EVENTS)) {
      const id = "(cast(event_id AS INTEGER) - i) || '-0'";
      db.exec(
        file.includes("ZombieObject")
          ? `${upTo(count - 1)} INSERT INTO events (created_at, size, envelope, outcome, request)
             SELECT created_at, size, envelope, outcome, request FROM n, events WHERE seq = 1 AND request ->> 'message' = '${name}'`
          : `${upTo(count - 1)} INSERT INTO events (zombie_id, event_id, workspace_id, actor, status, updated_at, detail)
             SELECT zombie_id, ${id}, workspace_id, 'webhook:github', status, updated_at, json_set(detail, '$.event_id', ${id})
             FROM n, events WHERE zombie_id = (SELECT id FROM zombies WHERE name = '${name}')`,
      );
    }
    if (!file.includes("ZombieObject")) {
      db.exec(`${upTo(AGENTS - 2)} INSERT INTO zombies (id, tenant_id, workspace_id, name, status, outline, activity, uses, created_at, updated_at)
        SELECT i, tenant_id, workspace_id, 'copy-' || i, status, outline, activity, uses, created_at, updated_at FROM n, zombies WHERE name = 'small'`);
    }
    db.close();
  }
}

/** Runs in the page, and gives the time since its navigation began. */
const whenDrawn = (selector: string): string => `new Promise(function look(done) {
  document.querySelector("${selector}") ? done(performance.now()) : requestAnimationFrame(() => look(done));
})`;

async function timePages({ apiUrl, secrets }: OwnedPlatform): Promise<void> {
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  try {
    const page = await browser.newPage();
    await page.request.post(`${apiUrl}/v1/auth/sign-in`, { data: ownerSignIn(secrets) });
    const times = PAGES.map((): number[] => []);
    // In turns, so that a busy moment slows every page alike.
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, [path, selector]] of PAGES.entries()) {
        await page.goto(`${apiUrl}/w/default${path}`, { waitUntil: "commit" });
        times[at]?.push(await page.evaluate<number>(whenDrawn(selector)));
      }
    }
    console.table(
      PAGES.map(([path], at) => ({
        page: path || `overview of ${AGENTS} agents`,
        median_ms: Math.round(median(times[at] ?? [])),
      })),
    );
  } finally {
    await browser.close();
  }
}

const stateDir = mkdtempSync(join(tmpdir(), "zombie-edge-bench-"));
const model = modelStandIn({ apiKey: KEY, script: () => ({ text: "The deploy is healthy. ".repeat(20) }) });
const { routes, close } = await serveHosts({ "api.fireworks.ai": model });
const options = { stateDir, routes, offline: true, settings: { FIREWORKS_API_KEY: KEY } };
try {
  await withPlatform(options, runOnceEach);
  multiply(stateDir);
  await withPlatform(options, timePages);
} finally {
  await close();
  rmSync(stateDir, { recursive: true });
}
