import { Hono } from "hono";

const ITEM = "line_items[0]";
const REQUIRED = [
  "mode",
  "success_url",
  `${ITEM}[quantity]`,
  ...["[currency]", "[unit_amount]", "[product_data][name]"].map((key) => `${ITEM}[price_data]${key}`),
];
const isKnown = (key) => [...REQUIRED, "cancel_url"].includes(key) || /^metadata\[[^[\]]{1,40}\]$/.test(key);

const refuse = (c, status, message) => c.json({ error: { type: "invalid_request_error", message } }, status);

/** Stripe's API for creating a Checkout Session. `eventOf` gives the body of a webhook about one. */
export function stripeStandIn({ key }) {
  const sessions = [];
  const app = new Hono().post("/v1/checkout/sessions", async (c) => {
    const given = c.req.header("authorization")?.replace("Bearer ", "");
    if (given !== key) return refuse(c, 401, `Invalid API Key provided: ${given}`);
    if (!c.req.header("content-type")?.startsWith("application/x-www-form-urlencoded"))
      return refuse(c, 400, "Invalid request (check that your POST content type is a form).");
    const form = Object.fromEntries(new URLSearchParams(await c.req.text()));
    const unknown = Object.keys(form).find((name) => !isKnown(name));
    if (unknown) return refuse(c, 400, `Received unknown parameter: ${unknown}`);
    const missing = REQUIRED.find((name) => !form[name]);
    if (missing) return refuse(c, 400, `Missing required param: ${missing}.`);
    const cents = form[`${ITEM}[price_data][unit_amount]`];
    if (!/^\d{1,8}$/.test(cents) || Number(cents) < 50) return refuse(c, 400, `Invalid amount: ${cents}`);
    if (form.mode !== "payment" || !URL.canParse(form.success_url)) return refuse(c, 400, "Invalid session.");

    const id = `cs_test_${crypto.randomUUID().replaceAll("-", "")}`;
    const amount = Number(cents) * Number(form[`${ITEM}[quantity]`]);
    const metadata = Object.entries(form).filter(([name]) => name.startsWith("metadata["));
    sessions.push({
      id,
      object: "checkout.session",
      url: `https://checkout.stripe.com/c/pay/${id}`,
      mode: form.mode,
      success_url: form.success_url,
      currency: form[`${ITEM}[price_data][currency]`],
      amount_subtotal: amount,
      amount_total: amount,
      payment_status: "unpaid",
      metadata: Object.fromEntries(
        metadata.map(([name, value]) => [name.slice("metadata[".length, -1), value]),
      ),
    });
    return c.json(sessions.at(-1));
  });

  const eventOf = (session, type = "checkout.session.completed") =>
    JSON.stringify({
      id: `evt_${crypto.randomUUID()}`,
      object: "event",
      type,
      data: { object: { ...session, url: null } },
    });
  return { fetch: (request) => app.fetch(request), sessions, eventOf };
}
