import { Problem } from "../errors/problem.ts";
import type { OutboundRequest } from "./types.ts";

export const TOKEN_FIELDS = ["api_token", "api_key", "bot_token", "token"];

/** A credential's token, without the line break that pasting tends to add. Throws if it has none. */
export function tokenOf(fields: Record<string, unknown>): string {
  for (const name of TOKEN_FIELDS) {
    const value = fields[name];
    if (typeof value === "string" && value.trim() !== "") return value.trim();
  }
  throw new Problem("UZ-FW-003", "The credential holds no token.", {
    hint: `Store it again with one of the fields ${TOKEN_FIELDS.join(", ")}.`,
  });
}

/** Sends the named credential's token as `Authorization: Bearer`. */
export function bearerAuth(credential: string): NonNullable<OutboundRequest["auth"]> {
  return { credential, headers: (fields) => ({ authorization: `Bearer ${tokenOf(fields)}` }) };
}
