import { distance } from "fastest-levenshtein";
import type { Signature, WebhookTrigger } from "./config.ts";
import { checkWebhookSecret } from "./credentials.ts";
import { type Entry, type Located, valuesOf } from "./entry.ts";
import { warnOfUnknownEvents } from "./event-names.ts";
import { expression } from "./expressions.ts";
import { key, keyWithDefault, mapOf, type Values } from "./keys.ts";
import type { ParseContext } from "./parse-context.ts";
import { namesOf, single, singleOrBlank, withSchema } from "./shapes.ts";
import { credentialName, duration, matching, oneOf, text, word } from "./values.ts";

const VARIABLES = ["payload", "headers", "event"];
const GENERIC_SOURCE = "generic";
/** These end the URLs of other routes. */
const RESERVED_SOURCES = ["approval", "grant-approval"];

const SOURCE = withSchema(single(word("Name the sender, such as github.")), ({ senders }) => ({
  examples: senders,
}));
const EVENT_NAME = matching(
  /^[^\s,]{1,64}$/,
  "one name of up to 64 characters",
  "Write a list, as in [push, issues].",
);
const HEADER = single(
  matching(/^[\w.-]{1,64}$/, "the name of a header", "Write a name such as x-signature."),
);

const SIGNATURE_KEYS = {
  secret_ref: key("As `credential_name`, and wins over it", single(credentialName())),
  scheme: keyWithDefault(
    "An HMAC-SHA256 of the body, or the secret itself",
    single(oneOf(["hmac", "token"])),
    "hmac",
  ),
  header: key("The header that holds the signature or token", HEADER),
  prefix: key("What comes before it there", singleOrBlank(text(64))),
  ts_header: key("The header that holds a signed timestamp", HEADER),
};

const COALESCE_KEYS = {
  key: key("A CEL expression. Deliveries with the same value go together", expression(VARIABLES)),
  quiet: keyWithDefault("The silence that ends a burst", single(duration()), "30s"),
  max_wait: keyWithDefault("The longest that a burst is held", single(duration()), "5m"),
};

const INCIDENT = mapOf({
  key: key("A CEL expression. Deliveries with the same value belong to one incident", expression(VARIABLES)),
  resolved: key("A CEL condition that says that the incident is over", expression(VARIABLES, "bool")),
});

export const WEBHOOK_KEYS = {
  source: keyWithDefault(
    "The last part of the URL: a known sender, or a name of your own",
    SOURCE,
    GENERIC_SOURCE,
  ),
  events: key("The event names that wake the agent", namesOf(single(EVENT_NAME), 16, 1), { alias: "event" }),
  filter: key("A CEL condition over `payload`, `headers` and `event`", expression(VARIABLES, "bool")),
  coalesce: key("Makes one run of a burst of deliveries", mapOf(COALESCE_KEYS)),
  expect_every: key("A longer silence of this sender is reported", single(duration("1m", "90d"))),
  dedupe: key(
    "A CEL expression. Deliveries with the same value run once. By default, the sender's key",
    expression(VARIABLES),
  ),
  incident: key("Replaces the sender's own way of telling incidents apart", INCIDENT),
  credential_name: key(
    "The credential that holds `webhook_secret`. By default, the source's name",
    single(credentialName()),
  ),
  signature: key("Replaces the sender's own way of signing", mapOf(SIGNATURE_KEYS)),
};

export function readWebhook(
  trigger: Entry,
  keys: Values<typeof WEBHOOK_KEYS>,
  { catalog, workspace }: ParseContext,
): WebhookTrigger {
  const { events, filter, coalesce, incident } = keys;
  const source = keys.source.value;
  const signed = keys.signature.value;
  const signature = readSignature(signed);

  if (RESERVED_SOURCES.includes(source)) {
    keys.source.entry.error(`The source ${source} is reserved.`, "Choose another name.");
  } else if (
    !catalog.senders.includes(source) &&
    !signed.header.entry.isPresent &&
    signature?.scheme !== "token"
  ) {
    reportUnknownSource(source, keys.source.entry, keys.signature.entry, catalog.senders);
  }

  const eventNames = catalog.eventNamesOf(source);
  if (eventNames) warnOfUnknownEvents(events.value, source, eventNames);

  const named = [signed.secret_ref, keys.credential_name].find(({ entry }) => entry.isPresent) ?? keys.source;
  const credential = named.value ?? source;
  if (workspace) checkWebhookSecret({ ...named, value: credential }, workspace);

  const lineOf = ({ entry }: Located<unknown>) => (entry.isPresent ? entry.line : undefined);
  return {
    type: "webhook",
    source,
    credential,
    signature,
    events: events.entry.isPresent ? valuesOf(events.value) : undefined,
    filter: filter.value,
    expectEveryMs: keys.expect_every.value,
    coalesce: coalesce.entry.isPresent ? readCoalesce(coalesce.value) : undefined,
    dedupe: keys.dedupe.value,
    incident: incident.entry.isPresent
      ? { key: incident.value.key.value, resolved: incident.value.resolved.value }
      : undefined,
    lines: { trigger: trigger.line, events: lineOf(events), filter: lineOf(filter) },
  };
}

function reportUnknownSource(
  source: string,
  entry: Entry,
  signature: Entry,
  senders: readonly string[],
): void {
  if (source === GENERIC_SOURCE) return;
  const message = `No known sender is named ${source}`;
  const hint = "Set `signature.header`, or `signature.scheme: token`.";
  // Stricter than the usual suggestion, since any name is a fair one for a service of the author's own.
  const meant = senders.find((sender) => distance(sender, source) <= (source.length > 4 ? 2 : 1));
  if (meant) entry.error(`${message}.`, `Did you mean "${meant}"? For a sender of your own: ${hint}`);
  else if (signature.isPresent) signature.error(`${message}, so its signature needs a header.`, hint);
  else entry.warn(`${message}, so deliveries must be signed as for the source ${GENERIC_SOURCE}.`, hint);
}

/** Undefined when the keys say nothing that would replace the sender's own scheme. */
function readSignature({
  scheme,
  header,
  prefix,
  ts_header,
}: Values<typeof SIGNATURE_KEYS>): Signature | undefined {
  if (scheme.value === "token" && ts_header.value) {
    ts_header.entry.error("A token does not cover a timestamp.", "Remove ts_header, or use `scheme: hmac`.");
  }
  if (!(scheme.entry.isPresent || header.value || prefix.value || ts_header.value)) return undefined;
  return {
    scheme: scheme.value,
    header: header.value,
    prefix: prefix.value,
    timestampHeader: ts_header.value,
  };
}

/** Where only one of the two times is given, the other's default makes way for it. */
function readCoalesce({
  quiet,
  max_wait,
  ...group
}: Values<typeof COALESCE_KEYS>): WebhookTrigger["coalesce"] {
  const maxWaitMs = max_wait.entry.isPresent ? max_wait.value : Math.max(max_wait.value, quiet.value);
  const quietMs = quiet.entry.isPresent ? quiet.value : Math.min(quiet.value, maxWaitMs);
  if (quietMs > maxWaitMs)
    quiet.entry.error("quiet is longer than max_wait.", "Shorten it, or raise max_wait.");
  return { key: group.key.value, quietMs, maxWaitMs };
}
