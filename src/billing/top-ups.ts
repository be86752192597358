import { z } from "zod";
import { Problem } from "../errors/problem.ts";
import { logWarning } from "../platform/log.ts";
import { readBody } from "../webhooks/body.ts";
import { stripe } from "../webhooks/senders/stripe.ts";
import { type Nanos, toNanos } from "./money.ts";

/** Top-ups are offered only when both are set. */
export interface StripeSettings {
  STRIPE_SECRET_KEY?: string;
  STRIPE_WEBHOOK_SECRET?: string;
}

/** Every deployment's first tenant has the same id, so its age tells apart deployments that share a Stripe account. */
interface Payer {
  id: string;
  createdAt: number;
}

const API_VERSION = "2026-12-16.endive";
const TIMEOUT_MS = 15_000;

const paidSession = z.object({
  // A bank debit completes its session unpaid, and succeeds days later.
  type: z.enum(["checkout.session.completed", "checkout.session.async_payment_succeeded"]),
  data: z.object({
    object: z.object({
      id: z.string(),
      payment_status: z.literal("paid"),
      currency: z.literal("usd"),
      amount_subtotal: z.int().positive(),
      // Not `client_reference_id`, which anyone can add to the URL of one of the account's payment links.
      metadata: z.object({ zombie_tenant: z.string(), zombie_tenant_since: z.string() }),
    }),
  }),
});

export function offersTopUps(settings: StripeSettings): boolean {
  return Boolean(settings.STRIPE_SECRET_KEY && settings.STRIPE_WEBHOOK_SECRET);
}

function requireTopUps(settings: StripeSettings): void {
  if (!offersTopUps(settings)) throw new Problem("UZ-BILLING-020", "This deployment takes no payments.");
}

/** Gives the address of Stripe's page for the payment. Nothing is credited until its webhook says so. */
export async function startCheckout(
  settings: StripeSettings,
  { payer, cents, returnUrl }: { payer: Payer; cents: number; returnUrl: string },
): Promise<string> {
  requireTopUps(settings);
  const response = await fetch("https://api.stripe.com/v1/checkout/sessions", {
    method: "POST",
    headers: { authorization: `Bearer ${settings.STRIPE_SECRET_KEY}`, "stripe-version": API_VERSION },
    body: new URLSearchParams({
      mode: "payment",
      success_url: `${returnUrl}?paid`,
      cancel_url: returnUrl,
      "line_items[0][quantity]": "1",
      "line_items[0][price_data][currency]": "usd",
      "line_items[0][price_data][unit_amount]": String(cents),
      "line_items[0][price_data][product_data][name]": "zombie-edge credit",
      "metadata[zombie_tenant]": payer.id,
      "metadata[zombie_tenant_since]": String(payer.createdAt),
    }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Problem("UZ-BILLING-021", "Stripe could not be reached. Nothing was charged.");
  });
  if (response.ok) return (await response.json<{ url: string }>()).url;
  // Stripe's message can quote part of the operator's key, so a tenant is not shown it.
  logWarning("checkout_refused", {
    status: response.status,
    stripe_request: response.headers.get("request-id") ?? undefined,
  });
  throw new Problem("UZ-BILLING-021", `Stripe answered ${response.status}. Nothing was charged.`);
}

/** Verifies a delivery from Stripe. Gives nothing for an event that is not the payment of a top-up. */
export async function paymentIn(
  settings: StripeSettings,
  headers: Record<string, string>,
  body: Uint8Array,
): Promise<{ id: string; payer: Payer; nanos: Nanos } | undefined> {
  requireTopUps(settings);
  const secret = settings.STRIPE_WEBHOOK_SECRET ?? "";
  if (await stripe.scheme.verify(headers, { body, secret, now: Date.now() })) {
    throw new Problem("UZ-WH-010", "The signature is missing, wrong, or more than five minutes old.", {
      hint: "Set STRIPE_WEBHOOK_SECRET to this destination's signing secret.",
    });
  }
  const session = paidSession.safeParse(readBody(stripe, headers, body).payload).data?.data.object;
  if (!session) return undefined;
  const { zombie_tenant, zombie_tenant_since } = session.metadata;
  return {
    id: session.id,
    payer: { id: zombie_tenant, createdAt: Number(zombie_tenant_since) },
    nanos: toNanos(session.amount_subtotal / 100),
  };
}
