import { isSameSecret } from "../text/sha256.ts";
import { keyedHash, type Signer } from "./secrets.ts";

const LIFETIME_MS = 10 * 60_000;

export interface LinkClaims {
  userId: string;
  /** The terminal's login that asked for the link. Absent when the holder of AUTH_SECRET signed it directly. */
  deviceId?: string;
}

const signatureOf = (signer: Signer, claims: string): string =>
  keyedHash(signer, "sign-in link", claims).slice(0, 32);

/** The token of a sign-in link. It belongs in the URL's fragment, which no server or proxy logs. */
export function signLink(signer: Signer, { userId, deviceId = "" }: LinkClaims): string {
  const claims = `${userId}.${deviceId}.${Date.now() + LIFETIME_MS}`;
  return `${claims}.${signatureOf(signer, claims)}`;
}

/** Undefined for a token that is forged or too old. */
export function readLink(signer: Signer, token: string): (LinkClaims & { expiresAt: Date }) | undefined {
  const [userId = "", deviceId, expiry] = token.split(".");
  const claims = `${userId}.${deviceId}.${expiry}`;
  if (!isSameSecret(token, `${claims}.${signatureOf(signer, claims)}`) || Number(expiry) <= Date.now())
    return undefined;
  return { userId, deviceId: deviceId || undefined, expiresAt: new Date(Number(expiry)) };
}
