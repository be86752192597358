import { Buffer } from "node:buffer";
import { isSameSecret } from "../../text/sha256.ts";
import type { Scheme } from "./scheme.ts";

/** The secret itself, as a bearer token, as the password of Basic authentication or in a named header, for senders that cannot sign. */
export function tokenScheme(header = "authorization", prefix?: string): Scheme {
  const isBearer = header === "authorization" && prefix === undefined;
  const expected = isBearer ? "" : (prefix ?? "");
  return {
    settings: { header, prefix },
    hasNoHmac: true,

    async verify(headers, { secret }) {
      const value = headers[header];
      if (!value) return { kind: "missing", header };
      const offered = isBearer ? [value.replace(/^bearer +/i, ""), ...basicPassword(value)] : [value];
      const matches = offered.some((each) => isSameSecret(each, expected + secret));
      return matches ? undefined : { kind: "mismatch", header };
    },

    async sign({ secret }) {
      return { [header]: `${isBearer ? "Bearer " : expected}${secret}` };
    },
  };
}

function basicPassword(authorization: string): string[] {
  const encoded = /^basic +(\S+)$/i.exec(authorization)?.[1];
  return encoded
    ? [
        Buffer.from(encoded, "base64")
          .toString()
          .replace(/^[^:]*:/, ""),
      ]
    : [];
}
