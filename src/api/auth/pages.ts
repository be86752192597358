import { Hono } from "hono";
import { clientOf, countAttempt } from "../../accounts/rate-limits.ts";
import { ISSUER_PROVIDER } from "../../accounts/tables.ts";
import type { AppEnv } from "../route.ts";

/** The issuer's way back is all of better-auth's handler that is exposed; the rest goes through contracts. */
export const authPages = new Hono<AppEnv>().get(`/auth/callback/${ISSUER_PROVIDER}`, async (http) => {
  await countAttempt(http.env, ["logins", clientOf(http.req.raw)]);
  const { returnFromIssuer } = await import("../../accounts/better-auth.ts");
  return returnFromIssuer(http.env, http.req.raw);
});
