import type { Sender } from "./sender.ts";
import { svix } from "./svix.ts";

export const clerk: Sender = {
  ...svix,
  name: "clerk",
  setup:
    "In the Clerk Dashboard's Webhooks, add the URL as an endpoint, then store its Signing Secret (`whsec_…`) as `webhook_secret`.",
};
