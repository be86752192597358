import { afterEach, vi } from "vitest";
import { readText } from "../../../src/firewall/answer.ts";
import { createFirewall } from "../../../src/firewall/firewall.ts";
import { createRedactor } from "../../../src/firewall/redact.ts";
import { secretsOf } from "../../../src/firewall/secrets.ts";
import { boundHosts } from "../../../src/tools/skills/binding.ts";
import { skills } from "../../../src/tools/skills/index.ts";

afterEach(() => vi.restoreAllMocks());

const operations = skills.flatMap((skill) => skill.operations);

/** An agent behind the real firewall, whose traffic goes to `services`, by host, and nowhere else. */
export function agentWith(credentials, services) {
  const requests = [];
  const claims = [];
  const detours = [];
  vi.spyOn(globalThis, "fetch").mockImplementation(async (url, { method, headers, body }) => {
    const request = new Request(url, { method, headers, body });
    requests.push({ method, url: new URL(url), headers: request.headers, body });
    const serve = () => services[new URL(url).host].fetch(request);
    const index = detours.findIndex(({ when }) => when.test(`${method} ${url}`));
    return index === -1 ? serve() : detours.splice(index, 1)[0].answer(serve);
  });

  const bound = Object.entries(credentials).map(([name, fields]) => ({
    name,
    fields,
    hosts: boundHosts(name, fields),
  }));
  const stop = new AbortController();
  const firewall = createFirewall({
    allowedHosts: bound.flatMap(({ hosts }) => hosts),
    credentials: bound,
    redactor: createRedactor(Object.values(credentials).flatMap(secretsOf)),
    signal: stop.signal,
  });

  /** One call, whose `run` and `reconcile` share an id as they do in the journal. */
  function prepare(name, given, overrides = {}) {
    const tool = operations.find((each) => each.name === name);
    const context = {
      agent: { id: "agent-1", name: "tester" },
      callId: crypto.randomUUID(),
      startedAt: Date.now(),
      signal: stop.signal,
      firewall,
      results: {
        keep: (source) => readText({ body: source }),
        keepLog: async (source) => ({ text: await readText({ body: source }) }),
      },
      rememberOwnWork: (marks) => claims.push(...marks),
      ...overrides,
    };
    const args = tool.parameters.parse(given);
    return {
      callId: context.callId,
      run: () => tool.run(args, context),
      preview: () => tool.preview(args, context),
      reconcile: () => tool.reconcile(args, context),
    };
  }

  /** Answers the next request that matches, in the service's place. `answer` may call on the service. */
  const once = (when, answer) => detours.push({ when, answer });

  return {
    firewall,
    requests,
    claims,
    stop,
    prepare,
    once,
    call: async (name, args, overrides) => prepare(name, args, overrides).run(),
    /** The service does the work, and its answer is lost. */
    loseAnswer: (when) =>
      once(when, async (serve) => {
        await serve();
        return new Response("Bad Gateway", { status: 502 });
      }),
  };
}

/** Resolves with the Problem that `promise` must reject with. */
export const problemOf = (promise) =>
  promise.then(
    (result) => Promise.reject(new Error(`Expected a Problem, got ${JSON.stringify(result)}`)),
    ({ code, message, hint, retryAfterSeconds }) => ({ code, message, hint, retryAfterSeconds }),
  );
