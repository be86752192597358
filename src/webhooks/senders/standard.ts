import { standardScheme } from "../schemes/standard.ts";
import type { Sender } from "./sender.ts";
import { svix } from "./svix.ts";

export const standard: Sender = {
  ...svix,
  name: "standard",
  setup:
    "Add the URL as an endpoint at any Standard Webhooks sender, then store its secret (`whsec_…`) as `webhook_secret`.",
  scheme: standardScheme,
};
