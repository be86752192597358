import { createHmac, randomBytes } from "node:crypto";
import { sha256 } from "../text/sha256.ts";
import { type AccountSettings, secretOf } from "./settings.ts";

export type Signer = Pick<AccountSettings, "AUTH_SECRET">;

/** Each kind of secret says what it is, to people and to secret scanners. */
export const PREFIXES = {
  agentKey: "zmb_",
  tenantKey: "zmb_t_",
  refreshToken: "zmb_r_",
  invitation: "zmb_i_",
  passwordReset: "zmb_p_",
};

/** How a secret is stored. With 256 random bits in it, a slow or salted hash would add nothing. */
export function hashOf(secret: string): string {
  return sha256(secret).toString("hex");
}

export function newSecret(kind: keyof typeof PREFIXES): { secret: string; hash: string } {
  const secret = PREFIXES[kind] + randomBytes(32).toString("hex");
  return { secret, hash: hashOf(secret) };
}

/** For what could be guessed from a plain hash, and for deriving keys. `purpose` keeps the uses apart. */
export function keyedHash(signer: Signer, purpose: string, text = ""): string {
  return createHmac("sha256", secretOf(signer, "AUTH_SECRET"))
    .update(`${purpose}\0`)
    .update(text)
    .digest("hex");
}
