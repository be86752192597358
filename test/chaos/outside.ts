import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { modelStandIn } from "../../cli/demo/stand-ins/model.ts";
import { slackStandIn } from "../../cli/demo/stand-ins/slack.ts";
import { replyFor } from "./script.ts";
import { holdsSecret, newSecret, spellings } from "./secrets.ts";

const NANOS_PER_TOKEN = { input: 1000, output: 4000 };
const FAULT_SHARE = 0.04;

export const addTo = (counts, key, amount = 1) => counts.set(key, (counts.get(key) ?? 0) + amount);

export const CUT = new Error("Cut by the chaos run.");

async function cutShort(response) {
  const bytes = await response.bytes();
  const body = new ReadableStream({
    start: (stream) => stream.enqueue(bytes.slice(0, bytes.length / 2)),
    pull: (stream) => sleep(5).then(() => stream.error(CUT)),
  });
  return new Response(body, response);
}

/** Each gets `answer`, which does the service's real work; a fault that never calls it has no effect. */
const FAULTS = {
  429: () => new Response("Slow down.", { status: 429, headers: { "retry-after": "1" } }),
  500: () => new Response("Internal error.", { status: 500 }),
  garbage: (answer) => answer().then(({ headers }) => new Response('data: {"\u0000<html>\n\n', { headers })),
  stall: (answer, dice) => answer().then((response) => sleep(dice.between(300, 2500), response)),
  cut: (answer) => answer().then(cutShort),
};
/** A model provider does not bill a call that it answers with an error; a service may well have done the work. */
const SERVICE_FAULTS = { ...FAULTS, "done, then 500": (answer) => answer().then(FAULTS[500]) };

/** The model, two services and a pager, all unreliable, and their own records of what they saw. */
export function outsideWorld(agentNames, dice) {
  const keys = { model: newSecret(), slack: newSecret() };
  const calls = new EventEmitter();
  const records = {
    /** By job: the events that it ran under, and how often its write took effect. */
    ranAs: new Map(),
    writes: new Map(),
    /** Jobs whose last answer the model gave. */
    answered: new Set(),
    /** Nanodollars that the provider would bill, by agent. */
    billed: new Map(),
    notices: new Map(),
    leaks: new Map(),
    faults: new Map(),
  };
  const search = (place, text) => holdsSecret(text) && addTo(records.leaks, place);

  function script({ messages, max_tokens }) {
    const text = JSON.stringify(messages);
    const job = Number(/job-(\d+)/.exec(text)[1]);
    const [agent] = /agent-\d+/.exec(text);
    records.ranAs.set(job, (records.ranAs.get(job) ?? new Set()).add(/Event (\d+-\d+)/.exec(text)[1]));
    const reply = replyFor({ job, agent }, messages);
    if (reply.text) records.answered.add(job);
    // All the output that it is allowed, so that the reservation has nothing to spare.
    const usage = { input: Math.ceil(text.length / 4), output: max_tokens };
    addTo(records.billed, agent, usage.input * NANOS_PER_TOKEN.input + usage.output * NANOS_PER_TOKEN.output);
    model.requests.length = 0;
    return { ...reply, usage };
  }

  function wrote(text) {
    addTo(records.writes, Number(/job-(\d+)/.exec(text)[1]));
    calls.emit("write");
  }

  const model = modelStandIn({ apiKey: keys.model, script });
  const channels = Object.fromEntries(agentNames.map((name, index) => [`C${1e8 + index}`, name]));
  const slack = slackStandIn({ token: keys.slack, channels });
  const hosts = {
    "model.test": { key: keys.model, faults: FAULTS, answer: model.fetch },
    "slack.com": {
      key: keys.slack,
      async answer(request, body) {
        const response = await slack.fetch(request);
        if (request.url.endsWith("postMessage") && (await response.clone().json()).ok) wrote(body);
        return response;
      },
    },
    "svc.test": {
      key: /chaos-secret\S+svc/g,
      answer({ method, headers }, body) {
        if (method === "POST") wrote(body);
        return Response.json({ you: spellings(headers.get("authorization").replace("Bearer ", "")) });
      },
    },
    "elsewhere.test": { answer: () => new Response("Thank you.") },
    "pager.test": {
      answer(_, body) {
        const notice = JSON.parse(body);
        records.notices.set(notice.id, notice);
        return new Response("ok");
      },
    },
  };

  const serve = (host, { key = "", faults = SERVICE_FAULTS, answer }) =>
    async function fetch(request) {
      const body = await request
        .clone()
        .text()
        .catch(() => undefined);
      if (body === undefined) return new Response("The request broke off.", { status: 400 });
      const headers = JSON.stringify([...request.headers]);
      search(host, request.url + body + headers.replaceAll(key, ""));
      calls.emit("call");
      const work = async () => answer(request, body);
      if (world.isCalm || !dice.chance(FAULT_SHARE)) return work();
      const [name, fault] = dice.pick(Object.entries(faults));
      addTo(records.faults, `${host}: ${name}`);
      return fault(work, dice);
    };

  const world = {
    keys,
    calls,
    records,
    search,
    isCalm: false,
    services: Object.fromEntries(
      Object.entries(hosts).map(([host, how]) => [host, { fetch: serve(host, how) }]),
    ),
    settings: {
      PLATFORM_BASE_URL: "https://model.test/v1",
      PLATFORM_API_KEY: keys.model,
      PLATFORM_MODEL: "scripted",
      PLATFORM_INPUT_PRICE: String(NANOS_PER_TOKEN.input / 1000),
      PLATFORM_OUTPUT_PRICE: String(NANOS_PER_TOKEN.output / 1000),
    },
  };
  return world;
}
