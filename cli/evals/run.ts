import { randomUUID } from "node:crypto";
import pMap from "p-map";
import type { Bundle } from "../bundles/read.ts";
import { refusal } from "../cases/run.ts";
import { privateHostsAt, Workspaces } from "../cases/workspace.ts";
import type { ApiClient } from "../client/api.ts";
import { withPlatform } from "../local/owned-platform.ts";
import { type Service, serveHosts } from "../local/serve-hosts.ts";
import { throwAwayFolder } from "../local/throw-away.ts";
import { type Attempt, attemptOf, runEvent } from "./attempt.ts";
import type { EvalCase } from "./case.ts";
import { judgeAnswer, judgeRequest } from "./judge.ts";
import { type Model, NO_MODEL, requestRecorder, textOfRequest } from "./models.ts";
import { prepareAgent } from "./prepare.ts";
import type { DescribedService } from "./worlds/service.ts";

/** Each run takes a workspace, and a tenant can have only so many. */
const MAX_RUNS_PER_PLATFORM = 500;

/** A case, to be run once with these files and this model. */
export interface Trial {
  testCase: EvalCase;
  bundle: Bundle;
  model: Model;
}

export interface RunOptions {
  /** How many platforms run side by side. */
  parallel: number;
  timeoutMs: number;
  /** Origins by host name, for a model that is served on this machine. */
  routes?: Record<string, string>;
}

function hostsOf({ hosts }: DescribedService, { config }: Bundle): string[] {
  return Array.isArray(hosts) ? hosts : config.allowedHosts.filter((host) => hosts.test(host));
}

/** A platform that runs one trial at a time, since every world has the same host names. */
class Runner {
  readonly #recorder = requestRecorder();
  #world = new Map<string, Service>();

  hostsFor(trials: Trial[]): Record<string, Service> {
    const hosts = trials.flatMap(({ testCase, bundle }) =>
      [...testCase.world.values()].flatMap((service) => hostsOf(service, bundle)),
    );
    const current = (host: string): Service => ({
      fetch: (request) =>
        this.#world.get(host)?.fetch(request) ?? new Response(`This case has no ${host}.`, { status: 404 }),
    });
    return { ...Object.fromEntries(hosts.map((host) => [host, current(host)])), ...this.#recorder.hosts };
  }

  async run(api: ApiClient, workspaces: Workspaces, trial: Trial, timeoutMs: number): Promise<Attempt> {
    const { testCase, model } = trial;
    const bundle = await prepareAgent(trial.bundle, model);
    const now = Date.now();
    const services = [...testCase.world].map(([name, service]) => {
      const hosts = hostsOf(service, bundle);
      return { name, hosts, running: service.start({ now, token: randomUUID(), bundle, hosts }) };
    });
    this.#world = new Map(services.flatMap(({ hosts, running }) => hosts.map((host) => [host, running])));
    this.#recorder.requests.length = 0;

    const reachable = services.filter(({ hosts }) => hosts.length > 0);
    const serviceFields = Object.fromEntries(
      reachable.map(({ name, running }) => [name, running.credential]),
    );
    const agent = await workspaces.install(bundle, { serviceFields, provider: model.fields });
    const event = testCase.event ?? services.find(({ running }) => running.event)?.running.event;
    if (!event) throw new Error(`${testCase.file} has no event.`);
    const { run, fault } = await runEvent(api, agent, event, timeoutMs);

    if (model === NO_MODEL) {
      const [first] = this.#recorder.requests;
      if (!first)
        return attemptOf(run, [fault ?? { line: 1, message: "The run ended without a model call." }]);
      const request = textOfRequest(first);
      return { ...attemptOf(run, judgeRequest(testCase, request)), request };
    }
    const posted = services.flatMap(({ running }) => running.messages?.() ?? []);
    const answer = posted.length > 0 ? posted.join("\n\n") : (run?.response_text ?? "");
    return { ...attemptOf(run, fault ? [fault] : judgeAnswer(testCase, answer)), answer };
  }
}

async function runOnOnePlatform<Each extends Trial>(
  trials: Each[],
  { timeoutMs, routes }: RunOptions,
  onAttempt: (trial: Each, attempt: Attempt) => void,
): Promise<void> {
  const runner = new Runner();
  const served = await serveHosts(runner.hostsFor(trials));
  const origins = trials.flatMap(({ model }) => model.origin ?? []);
  const options = {
    stateDir: throwAwayFolder(),
    // The runs are real, writes included, so they must reach nothing but the world and the model.
    offline: true,
    routes: {
      ...Object.fromEntries(origins.map((origin) => [new URL(origin).hostname, origin])),
      ...routes,
      ...served.routes,
    },
    privateHosts: privateHostsAt(
      served.origin,
      trials.map(({ bundle }) => bundle),
    ),
    settings: { API_REQUESTS_PER_MINUTE: "1000000" },
  };
  await withPlatform(options, async ({ api }) => {
    const workspaces = new Workspaces(api);
    for (const trial of trials) {
      const attempt = runner.run(api, workspaces, trial, timeoutMs);
      onAttempt(trial, await attempt.catch((error) => attemptOf(undefined, [refusal(error)])));
    }
  }).finally(served.close);
}

/** Runs each trial for real on a throw-away platform, in a new workspace and a new copy of its case's world. */
export async function runTrials<Each extends Trial>(
  trials: Each[],
  options: RunOptions,
  onAttempt: (trial: Each, attempt: Attempt) => void,
): Promise<void> {
  const size = Math.min(MAX_RUNS_PER_PLATFORM, Math.ceil(trials.length / options.parallel));
  const batches = Array.from({ length: Math.ceil(trials.length / size) }, (_, index) =>
    trials.slice(index * size, (index + 1) * size),
  );
  await pMap(batches, (batch) => runOnOnePlatform(batch, options, onAttempt), {
    concurrency: options.parallel,
  });
}
