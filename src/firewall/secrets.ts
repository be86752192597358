import { unescape as decoded } from "node:querystring";

type Fields = Record<string, unknown>;

/** Redacting anything shorter would take ordinary words and numbers with it. */
export const SHORTEST_SECRET = 6;
/** For a field whose name says neither that it is secret nor that it is a setting. */
const SHORTEST_UNLABELLED = 8;
/** For a part of a secret that may be echoed alone: a segment of a URL, a line of a key. */
const SHORTEST_PART = 16;

const SECRET_NAME = /secret|token|pass|pwd|(?:key|auth|authorization|cookie|session|(?:^|_)pin)s?$/;
const SETTING_NAME = new RegExp(
  `(?:^|_)(?:${[
    "host|hostname|domain|site|port|base_url|allow_in|provider|model|price|cap_tokens",
    "id|name|user|username|login|email|from|to|inbox|channel|label|description|note|type|scope",
    "account|org|organization|owner|team|workspace|project|project_key|repo|repository|branch",
    "region|zone|timezone|env|environment|cluster|namespace|service|database|bucket|datasource|version",
  ].join("|")})s?$`,
);

/** Some services take their key as the user name of Basic authentication, or call it an app id. */
const MAY_HOLD_A_KEY = /^(?:user(?:_?name)?|login|app_?id)$/i;
const KEY_SHAPE = /^(?=.*\d)[\w-]{24,}$/;

/** What a field's name says about its value. The last word decides: `token_name` is a setting. */
export function kindOfField(name: string): "setting" | "secret" | "unlabelled" {
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[^A-Za-z\d]+/g, "_").toLowerCase();
  if (SETTING_NAME.test(words) && !/(?:secret|session)_ids?$/.test(words)) return "setting";
  return SECRET_NAME.test(words) ? "secret" : "unlabelled";
}

/** The values of a credential that must be redacted. A field is secret unless its name says otherwise. */
export function secretsOf(fields: Fields): string[] {
  return [...new Set(Object.entries(fields).flatMap(([name, value]) => secretsIn(name, value)))];
}

/** The fields that tools may send. The secret that authenticates deliveries is never among them. */
export function toolFields({ webhook_secret: _, ...fields }: Fields): Fields {
  return fields;
}

function secretsIn(name: string, value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(name, item));
  if (typeof value === "object" && value !== null) return secretsOf({ ...value });
  if (typeof value !== "string") return [];

  const text = value.trim();
  const kind = kindOfField(name);
  const url = text.includes("://") ? URL.parse(text) : null;
  const password = url && url.password.length >= SHORTEST_SECRET ? [url.password, decoded(url.password)] : [];
  if (kind === "setting") return MAY_HOLD_A_KEY.test(name) && KEY_SHAPE.test(text) ? [text] : password;
  if (text.length < (kind === "secret" ? SHORTEST_SECRET : SHORTEST_UNLABELLED)) return [];
  if (url?.href === `${url?.origin}/`) return [];

  const parts = url
    ? [
        decoded(url.username),
        ...url.pathname.split("/").map((part) => decoded(part)),
        ...url.searchParams.values(),
      ]
    : text.replace(/-----[A-Z ]+-----/g, "").split(/\s+/);
  return [text, ...password, ...parts.filter((part) => part.length >= SHORTEST_PART)];
}
