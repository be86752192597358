import { createHmac } from "node:crypto";
import { screenDelivery } from "../../../src/webhooks/screen.ts";
import { signDelivery } from "../../../src/webhooks/sign.ts";

export const NOW = 1_800_000_000_000;
/** Usable by every scheme, including those that decode it. */
export const SECRET = `whsec_${btoa("a secret for the webhook tests!!")}`;

export function trigger(source, more = {}) {
  return {
    type: "webhook",
    source,
    credential: source,
    lines: { trigger: 4, events: 6, filter: 7 },
    ...more,
  };
}

export function hmac(text, encoding = "hex") {
  return createHmac("sha256", SECRET).update(text).digest(encoding);
}

/** Screens a request exactly as given, at the URL of the first trigger. */
export function screen(triggers, { headers, body }, { secret = SECRET, ...more } = {}) {
  const all = [triggers].flat();
  return screenDelivery({
    source: all[0]?.source,
    headers,
    body: typeof body === "string" ? new TextEncoder().encode(body) : body,
    now: NOW,
    triggers: all,
    secretOf: () => secret,
    ...more,
  });
}

export function sign(to, payload, event) {
  const text = typeof payload === "string" ? payload : JSON.stringify(payload);
  return signDelivery({ trigger: to, secret: SECRET, payload: text, event, now: NOW });
}

/** Signs a payload as the first trigger's sender would, and screens it. */
export async function deliver(triggers, payload, { event, headers, ...more } = {}) {
  const signed = await sign([triggers].flat()[0], payload, event);
  return screen(triggers, { body: signed.body, headers: { ...signed.headers, ...headers } }, more);
}

/** "verified", or the code of the rejection. */
export function outcomeOf(screening) {
  return screening.problem?.code ?? screening.kind;
}

export function workflowRun(conclusion = "failure", action = "completed") {
  return { action, workflow_run: { id: 7, conclusion }, repository: { full_name: "acme/shop" } };
}
