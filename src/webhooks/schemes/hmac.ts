import { hmacOf, isSigned, itemsAfter } from "./digest.ts";
import { checkAge, type Scheme, unixSeconds } from "./scheme.ts";

/** HMAC-SHA256 of the body in one header. With a timestamp header, `preambleOf` it is signed first. */
export function hmacScheme(
  settings: Scheme["settings"],
  preambleOf = (timestamp: string): string => `${timestamp}:`,
): Scheme {
  const { header, prefix, timestampHeader } = settings;
  const separator = prefix?.includes(",") ? " " : ",";
  return {
    settings,

    async verify(headers, { body, secret, now }) {
      const list = headers[header];
      if (!list) return { kind: "missing", header };
      const timestamp = timestampHeader && headers[timestampHeader];
      if (timestampHeader && !timestamp) return { kind: "missing", header: timestampHeader };

      // The commonest prefix need not be configured.
      const offered = itemsAfter(prefix ?? (list.startsWith("sha256=") ? "sha256=" : ""), list, separator);
      const preamble = timestamp ? preambleOf(timestamp) : "";
      if (!(await isSigned({ secret, preamble, body }, offered))) return { kind: "mismatch", header };
      return timestamp ? checkAge(Number(timestamp) * 1000, now) : undefined;
    },

    async sign({ body, secret, now }) {
      const timestamp = unixSeconds(now);
      const digest = await hmacOf({ secret, preamble: timestampHeader ? preambleOf(timestamp) : "", body });
      return {
        [header]: `${prefix ?? ""}${digest.toString("hex")}`,
        ...(timestampHeader && { [timestampHeader]: timestamp }),
      };
    },
  };
}
