// The built Worker, on bindings that misbehave as Cloudflare's may. Only the chaos run bundles this.
import { env } from "cloudflare:workers";
import * as product from "../../dist/worker/index.js";
import { diceFor } from "./dice.ts";

export * from "../../dist/worker/index.js";
export { default } from "../../dist/worker/index.js";

const { seed, faultShare, clockAheadMs } = JSON.parse(env.CHAOS);
const dice = diceFor(seed, "bindings");

const lost = (message, flags) => () => Promise.reject(Object.assign(new Error(message), flags));
const late = (call) => scheduler.wait(dice.between(20, 600)).then(call);
const failing = (fail) => ({ fail, late, "done, answer lost": (call) => call().then(fail) });

const FAULTS = {
  D1: failing(lost("D1_ERROR: Network connection lost.")),
  KV: failing(lost("KV PUT failed: 500 Internal Server Error")),
  Queue: {
    ...failing(lost("Queue send failed: Internal Server Error")),
    dropped: async () => {},
    repeated: (call) => call().then(() => late(call)),
  },
  "Durable Object": failing(lost("Network connection lost.", { retryable: true })),
};

function disturbed(binding, call) {
  // Calls to these two are rare, and would otherwise hardly ever meet a fault.
  if (!dice.chance(faultShare * (binding === "KV" || binding === "Queue" ? 4 : 1))) return call();
  const [name, fault] = dice.pick(Object.entries(FAULTS[binding]));
  console.error(`fault injected: ${binding}: ${name}`);
  return fault(async () => call());
}

function wrap(prototype, method, around) {
  const real = prototype[method];
  prototype[method] = function (...args) {
    return around((...changed) => real.apply(this, changed.length > 0 ? changed : args), ...args);
  };
}

function disturb(binding, instance, methods) {
  for (const method of methods)
    wrap(Object.getPrototypeOf(instance), method, (call) => disturbed(binding, () => call()));
}

disturb("D1", env.DB, ["batch"]);
disturb("D1", env.DB.prepare("SELECT 1"), ["run", "all", "raw", "first"]);
disturb("KV", env.VAULT, ["get", "put", "delete"]);
disturb("Queue", env.RUNS, ["send"]);
wrap(Object.getPrototypeOf(env.ZOMBIE), "getByName", (getStub) => {
  const method =
    (stub, name) =>
    (...args) =>
      disturbed("Durable Object", () => stub[name](...args));
  return new Proxy(getStub(), { get: method });
});

// The local platform does not print warnings, and every line is to be searched for secrets.
console.warn = console.error;

if (clockAheadMs) wrap(Date, "now", (now) => now() + clockAheadMs);

export class ZombieObject extends product.ZombieObject {
  constructor(state, bindings) {
    if (clockAheadMs) wrap(state.storage, "setAlarm", (set, time) => set(time - clockAheadMs));
    super(state, bindings);
  }
}
