// Features that make one run bigger.
import { ok } from "node:assert";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import type { WebSocket } from "ws";
import { failedRunPayload } from "../../cli/demo/delivery.ts";
import { FAILED_RUN, signed } from "../load.ts";
import { TOOL_HOST } from "../protocol.ts";
import { trialOf } from "../race/trial.ts";
import { zombiectl } from "../reads/cli.ts";
import { ANSWER, toolCall } from "../replies.ts";
import { TOOL_RESULT } from "../services.ts";
import { type Feature, latestEvent, numbers, type Scene } from "./feature.ts";

const SECRET_PREFIXES = ["ghp_", "xoxb-", "sk-", "lin_api_", ""];
export const SECRETS_IN_LOG = 50;
const LOG_LINE_BYTES = 125;
const JOB_BYTES = 100;

const digest = (text: string): string => createHash("sha256").update(text).digest("base64url");

/** An install log. Its checksums look like secrets, which is the redactor's hard case. */
export function logOf(kilobytes: number): string {
  const line = (n: number): string =>
    `2027-01-01T08:00:00.${n}Z npm http fetch GET 200 https://registry.example.com/p${n} ${digest(`${n}`)}`;
  return numbers((kilobytes * 1000) / LOG_LINE_BYTES)
    .map((n) => line(n).padEnd(LOG_LINE_BYTES - 1))
    .join("\n");
}

export function storedSecrets(count: number): string[] {
  return numbers(count).map((n) => SECRET_PREFIXES[n % SECRET_PREFIXES.length] + digest(`secret ${n}`));
}

/** One run reads a log that starts with all of the agent's secrets, and none may reach the model. */
async function readLog(
  { platform, services, time }: Scene,
  kilobytes: number,
  secretCount: number,
): Promise<void> {
  const secrets = storedSecrets(secretCount);
  const credentials = secrets.map((_, n) => `key-${n}`);
  await pMap(secrets, (token, n) => platform.addCredential(`key-${n}`, { token, host: TOOL_HOST }), {
    concurrency: 1,
  });
  const trial = trialOf(platform, await platform.install("reader", { credentials }), services);
  const { replyTo } = services;
  services.toolResult = Buffer.from([TOOL_RESULT, ...secrets, logOf(kilobytes)].join("\n"));
  services.replyTo = (request) => {
    ok(!secrets.some((secret) => request.includes(secret)), "A secret reached the model.");
    return replyTo(request);
  };
  await time("a run that reads and redacts it", "grows", () => trial.send(1));
  await trial.confirm();
}

async function payloads({ platform, services, size, time }: Scene): Promise<void> {
  const count = Math.floor((size * 1024 - FAILED_RUN.body.length) / JOB_BYTES);
  const jobs = numbers(count).map((n) => ({ name: `job ${n}`.padEnd(JOB_BYTES - 64), sum: digest(`${n}`) }));
  const delivery = signed({ ...failedRunPayload(), jobs });
  const agent = await platform.install("receiver");
  const trial = trialOf(platform, agent, services);
  await time("32 deliveries at once, and their runs", "grows", () => trial.send(32, delivery));
  await trial.confirm();
  await time("`events`", "level", () => zombiectl(platform, "events", agent.name));
}

async function steps({ platform, services, size, time }: Scene): Promise<void> {
  const agent = await platform.install("walker");
  const trial = trialOf(platform, agent, services);
  services.toolResult = logOf(2);
  services.replyTo = () => {
    const step = services.counts.toolCalls;
    const input = { method: "GET", url: `https://${TOOL_HOST}/status?step=${step}` };
    return step < size ? toolCall("http_request", input, `call_${step}`) : ANSWER;
  };
  await time("the run", "grows", () => trial.send(1));
  await trial.confirm(size);
  const params = await latestEvent(platform, agent);
  await time("its recording", "grows", () =>
    platform.api.call("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events/{event_id}/recording", {
      params,
    }),
  );
  await time("`why`", "grows", () => zombiectl(platform, "why", agent.name));
}

async function untilRunEnds(socket: WebSocket): Promise<void> {
  socket.on("message", (frame) => String(frame).includes('"event_complete"') && socket.emit("ended"));
  await once(socket, "ended", { signal: AbortSignal.timeout(120_000) });
}

/** Streams one run to a socket for each token. */
async function streamTo({ platform, services, time }: Scene, tokens: string[]): Promise<void> {
  const agent = await platform.install("watched");
  const trial = trialOf(platform, agent, services);
  const open: WebSocket[] = [];
  await time("connect them", "grows", () =>
    pMap(tokens, async (token) => open.push(await platform.watch(agent, token)), { concurrency: 8 }),
  );
  // After a second, each socket's rights are checked again before its next frame.
  await sleep(1000);
  await time("stream a run to all", "grows", () => Promise.all([...open.map(untilRunEnds), trial.send(1)]));
  await trial.confirm();
}

function sockets(scene: Scene): Promise<void> {
  return streamTo(scene, Array(scene.size).fill(scene.platform.token));
}

/** No two sockets can share the check of their login. */
async function watchers(scene: Scene): Promise<void> {
  const newKey = async (n: number): Promise<string> =>
    (await scene.platform.api.call("POST /v1/api-keys", { body: { key_name: `watcher-${n}` } })).key;
  await streamTo(scene, await pMap(numbers(scene.size), newKey, { concurrency: 8 }));
}

export const LOGS: Feature = {
  name: "logs",
  unit: `KB, ${SECRETS_IN_LOG} secrets`,
  large: 20_000,
  play: (scene) => readLog(scene, scene.size, SECRETS_IN_LOG),
};

export const RUN_FEATURES: Feature[] = [
  { name: "payloads", unit: "KiB", large: 1020, play: payloads },
  LOGS,
  {
    name: "secrets",
    unit: "secrets, 2 MB log",
    large: 50,
    play: (scene) => readLog(scene, 2000, scene.size),
  },
  { name: "steps", unit: "tool calls", large: 100, play: steps },
  { name: "sockets", unit: "sockets of one login", large: 500, play: sockets },
  { name: "watchers", unit: "sockets, each with its own key", large: 500, play: watchers },
];
