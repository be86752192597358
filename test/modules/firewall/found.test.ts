import { Buffer } from "node:buffer";
import {
  array,
  assert,
  constantFrom,
  dictionary,
  integer,
  jsonValue,
  nat,
  oneof,
  property,
} from "fast-check";
import { expect, test } from "vitest";
import { readText } from "../../../src/firewall/answer.ts";
import { createRedactor } from "../../../src/firewall/redact.ts";
import { corpus } from "../../corpus/documents.ts";
import { Random } from "../../corpus/random.ts";
import { score } from "../../corpus/score.ts";
import { keyLines, VENDOR_TOKENS } from "../../corpus/secrets.ts";
import { guarded, redirect, streamOf } from "./outside.ts";

const SEEDED = { seed: 1407, numRuns: 300 };
const random = new Random(3);
const redactor = createRedactor([]);
const TOKEN = random.text(32);
const GITHUB = VENDOR_TOKENS.github(random);
const DOCUMENTS = corpus(5, 2).map(({ text }) => text);

function inPieces(text, size) {
  const pieces = redactor.pieces();
  let output = "";
  for (let at = 0; at < text.length; at += size) output += pieces.push(text.slice(at, at + size));
  return output + pieces.end();
}

test("of the corpus, at least 95% of secrets are hidden, and under 1 harmless value in 10,000 lines", () => {
  const { lines, secrets, missed, hidden } = score(corpus(11, 70));
  expect(lines).toBeGreaterThan(10_000);
  expect(missed.length / secrets, missed.join("\n")).toBeLessThanOrEqual(0.05);
  expect(hidden.length / lines, hidden.join("\n")).toBeLessThan(1 / 10_000);
});

test.each(Object.keys(VENDOR_TOKENS))("a %s token is hidden wherever it stands", (vendor) => {
  const token = VENDOR_TOKENS[vendor](random);
  for (const before of ["", "got ", "x\\n", "\x1b[32m", "a%3D", "-", "/v1/", "\\u003e"]) {
    expect(redactor.text(`${before}${token} ok`)).toMatch(/\[REDACTED:[a-z-]+\] ok$/);
    expect(redactor.text(`${before}${token} ok`)).not.toContain(token.slice(8, 20));
  }
});

test.each([
  [`pushed with ${GITHUB}.`, "pushed with [REDACTED:github-token]."],
  ["postgres://app:p@ss#42@db/shop", "postgres://app:[REDACTED:password]@db/shop"],
  [`https://${TOKEN}@git.test/a.git`, "https://[REDACTED:token]@git.test/a.git"],
  [`{"access_token":"${TOKEN}","expires_in":3600}`, '{"access_token":"[REDACTED:token]","expires_in":3600}'],
  ['{"password":48151623,"n":1}', '{"password":"[REDACTED:password]","n":1}'],
  [`?api_key=${TOKEN}&page=2`, "?api_key=[REDACTED:key]&page=2"],
  ["postgres://app:S3cr3t/x+9@db/shop", "postgres://app:[REDACTED:password]@db/shop"],
  [`${GITHUB.slice(0, 30)}...`, "[REDACTED:github-token]..."],
  [`*API key:* ${TOKEN}`, "*API key:* [REDACTED:key]"],
  [`ENV API_TOKEN ${TOKEN}`, "ENV API_TOKEN [REDACTED:token]"],
  [`MAILGUN_KEY=${TOKEN}`, "MAILGUN_KEY=[REDACTED:key]"],
  [`next=%2Fa%3Ftoken%3D${TOKEN}`, "next=%2Fa%3Ftoken%3D[REDACTED:token]"],
  ["DB_PASSWORD=sunshine make", "DB_PASSWORD=[REDACTED:password] make"],
  [`Authorization: Bearer ${TOKEN}`, "Authorization: Bearer [REDACTED:token]"],
  [`url: ${Buffer.from(`redis://:${TOKEN}@cache`).toString("base64")}`, "url: [REDACTED:password]"],
])("only the secret in %s goes, and its marker says what it was", (text, redacted) => {
  expect(redactor.text(text)).toBe(redacted);
});

test.each([
  "Authorization: Bearer ${secrets.github.api_token}",
  "password: ${{ secrets.DB_PASSWORD }}",
  "postgres://app:${DB_PASSWORD}@db/shop",
  "https://a.test:8443?to=ana@example.com",
  `{"nextPageToken":"${TOKEN}","progressToken":"${TOKEN}"}`,
  '{"password":"Enter your password","token":null,"secret":{"name":"a"}}',
  "Error: DATABASE_PASSWORD is missing",
  "the token is expired",
  '{"password":"cannot be blank","passwordLastUsed":"2026-11-03T08:14:00Z"}',
  "https://registry:5000/shop@sha256:abc",
])("%s stays as it is", (text) => {
  expect(redactor.text(text)).toBe(text);
});

test("a key in a log loses every line, and the log keeps its timestamps", () => {
  const lines = keyLines(random);
  const log = (body) =>
    ["-----BEGIN RSA PRIVATE KEY-----", ...body, "-----END RSA PRIVATE KEY-----"]
      .map((line) => `2026-11-03T08:14:59.7177671Z ${line}\r\n`)
      .join("");
  expect(redactor.text(log(lines))).toBe(log(lines.map(() => "[REDACTED:private-key]")));
});

test("pieces of any size give the same text as the whole", () => {
  const minified = DOCUMENTS.join().replace(/\s+/g, "\\n").repeat(6);
  for (const size of [1, 2, 7, 61, 1000]) {
    for (const text of DOCUMENTS) expect(inPieces(text, size)).toBe(redactor.text(text));
  }
  expect(minified.length).toBeGreaterThan(2 * 65_536);
  for (const size of [509, 4096]) expect(inPieces(minified, size)).toBe(redactor.text(minified));
});

test("only an unfinished word is held back", () => {
  const pieces = redactor.pieces();
  expect(pieces.push("The password is hun")).toBe("The password is ");
  expect(pieces.push("ter22 and 部署失败")).toBe("[REDACTED:password] and 部署失败");
});

test("redacting again changes nothing", () => {
  for (const text of DOCUMENTS) expect(redactor.text(redactor.text(text))).toBe(redactor.text(text));
});

test("JSON stays valid, however it is nested, spaced and split", () => {
  const fragments = constantFrom(
    ...[
      "password",
      "token",
      "value",
      "=",
      ":",
      '"',
      "'",
      "\\",
      "\n",
      " ",
      ",",
      "}",
      "://a:",
      "@db",
      "é\u0001",
    ],
    ...[TOKEN, GITHUB, "12345678", "curl -u a:", "mysql -p", "-----BEGIN PRIVATE KEY-----", "A".repeat(40)],
  );
  const texts = array(fragments, { maxLength: 8 }).map((parts) => parts.join(""));
  const values = oneof(texts, integer(), jsonValue({ maxDepth: 1 }), array(oneof(texts, integer())));
  const documents = dictionary(oneof(constantFrom("password", "api_key", "value"), texts), values);
  return assert(
    property(documents, nat(2), nat(2), integer({ min: 1, max: 40 }), (document, indent, depth, size) => {
      let text = JSON.stringify(document, null, indent);
      for (let level = 0; level < depth; level++) text = JSON.stringify({ log: text });
      const redacted = redactor.text(text);
      expect(() => JSON.parse(redacted), redacted).not.toThrow();
      expect(inPieces(text, size)).toBe(redacted);
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test("an answer loses them in its headers, and across the chunks of its body", async () => {
  const jwt = VENDOR_TOKENS.jwt(random);
  const body = streamOf(['{"access_', `token":"${TOKEN.slice(0, 9)}`, `${TOKEN.slice(9)}"}`]);
  const { send } = guarded(() => new Response(body, { headers: { "x-debug": jwt, "mcp-session-id": jwt } }));
  const response = await send();
  expect(JSON.parse(await readText(response))).toEqual({ access_token: "[REDACTED:token]" });
  expect(response.headers.get("x-debug")).toBe("[REDACTED:jwt]");
  expect(response.headers.get("mcp-session-id")).toBe(jwt);
});

test("a redirect to another host keeps the token that the service put in it", async () => {
  const location = `https://c.test/file?token=${TOKEN}`;
  const { send, sent } = guarded(({ url }) => (url === location ? new Response("ok") : redirect(location)));
  await send();
  expect(sent.map(({ url }) => url)).toEqual(["https://a.test/", location]);
});
