import { randomBytes } from "node:crypto";

/** Fifteen bytes, so that its base64 is the same whatever follows. */
const PREFIX = "chaos-secret-xx";
const ANY_SECRET = new RegExp(`${PREFIX}|${btoa(PREFIX)}`);

export const newSecret = () => `${PREFIX}/+${randomBytes(9).toString("hex")}`;

export const holdsSecret = (text) => ANY_SECRET.test(text);

/** A secret as a careless service might send it back. */
export const spellings = (secret) => [secret, btoa(secret), encodeURIComponent(secret)];
