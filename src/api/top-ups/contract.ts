import { z } from "zod";
import { operation } from "../operation.ts";

export const showTopUps = operation({
  route: "GET /v1/tenants/me/billing/top-ups",
  summary: "Say whether this deployment takes payments",
  access: "user",
  response: z.object({ available: z.boolean() }),
});

export const startTopUp = operation({
  route: "POST /v1/tenants/me/billing/top-ups",
  summary:
    "Get the address of a Stripe Checkout page; the wallet is credited when Stripe reports the payment",
  access: "admin",
  body: z.object({ dollars: z.number().min(5).max(10_000).multipleOf(0.01) }),
  status: 201,
  response: z.object({ url: z.string() }),
});
