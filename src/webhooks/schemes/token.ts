import { isSameSecret, type Scheme } from "./scheme.ts";

/** The secret itself, as a bearer token or in a named header, for senders that cannot sign. */
export function tokenScheme(header = "authorization", prefix?: string): Scheme {
  const isBearer = header === "authorization" && prefix === undefined;
  const expected = isBearer ? "" : (prefix ?? "");
  return {
    settings: { header, prefix },

    async verify(headers, { secret }) {
      const value = headers[header];
      if (!value) return { kind: "missing", header };
      const offered = isBearer ? value.replace(/^bearer +/i, "") : value;
      return isSameSecret(offered, expected + secret) ? undefined : { kind: "mismatch", header };
    },

    async sign({ secret }) {
      return { [header]: `${isBearer ? "Bearer " : expected}${secret}` };
    },
  };
}
