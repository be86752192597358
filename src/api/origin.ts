import type { Context } from "hono";

/** The deployment's address, as this caller reached it. */
export function originOf(http: Context): string {
  return new URL(http.req.url).origin;
}
