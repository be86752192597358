import { hmacOf, isSigned, itemsAfter } from "./digest.ts";
import { checkAge, type HeaderMap, type Scheme, unixSeconds } from "./scheme.ts";

const BASE64_SECRET = /^(?:whsec_)?([A-Za-z0-9+/]{2,}={0,2})$/;

/** Svix and Standard Webhooks differ only in how header names begin, so each accepts the other's. */
function standardWebhooks(usual: string, other: string): Scheme {
  return {
    settings: { header: `${usual}-signature`, prefix: "v1,", timestampHeader: `${usual}-timestamp` },

    async verify(headers, { body, secret, now }) {
      const family = !headers[`${usual}-signature`] && headers[`${other}-signature`] ? other : usual;
      const header = `${family}-signature`;
      const names = [header, `${family}-id`, `${family}-timestamp`];
      const missing = names.find((name) => !headers[name]);
      if (missing) return { kind: "missing", header: missing };
      const key = BASE64_SECRET.exec(secret)?.[1];
      if (!key) return { kind: "unusable_secret" };

      const [list = "", id, timestamp] = names.map((name) => headers[name]);
      const signed = {
        secret: key,
        secretEncoding: "base64",
        preamble: `${id}.${timestamp}.`,
        body,
      } as const;
      if (!(await isSigned(signed, itemsAfter("v1,", list, " ")))) return { kind: "mismatch", header };
      return checkAge(Number(timestamp) * 1000, now);
    },

    async sign({ body, secret, now }): Promise<HeaderMap> {
      const key = BASE64_SECRET.exec(secret)?.[1];
      const id = `msg_${crypto.randomUUID()}`;
      const timestamp = unixSeconds(now);
      // An unusable secret still signs, so that the delivery's rejection can say what is wrong with it.
      const digest = await hmacOf({
        secret: key ?? secret,
        secretEncoding: key ? "base64" : "utf8",
        preamble: `${id}.${timestamp}.`,
        body,
      });
      return {
        [`${usual}-id`]: id,
        [`${usual}-timestamp`]: timestamp,
        [`${usual}-signature`]: `v1,${digest.toString("base64")}`,
      };
    },
  };
}

export const svixScheme: Scheme = standardWebhooks("svix", "webhook");
export const standardScheme: Scheme = standardWebhooks("webhook", "svix");
