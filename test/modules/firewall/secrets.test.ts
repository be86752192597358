import { expect, test } from "vitest";
import { tokenOf } from "../../../src/firewall/auth.ts";
import { secretsOf } from "../../../src/firewall/secrets.ts";

test("settings are not secrets, however they are spelled", () => {
  const names =
    "host hosts allow_in provider model base_url input_price channel defaultChannel USER_EMAIL team-id token_name project_key";
  expect(secretsOf(Object.fromEntries(names.split(" ").map((name) => [name, "ordinary words"])))).toEqual([]);
});

test("any other field is a secret, at any depth", () => {
  const fields = {
    webhook_secret: "first-1",
    apiKey: " second-2\n",
    secret_id: "third-333",
    dsn: "fourth-44",
    oauth: { refresh_tokens: ["fifth-5"], client_id: "not-a-secret" },
  };
  expect(secretsOf(fields)).toEqual(["first-1", "second-2", "third-333", "fourth-44", "fifth-5"]);
});

test("a key that is given as a user name is a secret", () => {
  const key = "key_0123456789abcdefghijkl";
  expect(secretsOf({ username: key, user: "deploy-bot-2" })).toEqual([key]);
});

test("short values are left alone, and sooner under a name that does not say secret", () => {
  expect(secretsOf({ api_key: "none", tier: "premium", password: "hunter2", retries: 12345678 })).toEqual([
    "hunter2",
  ]);
});

test("a URL is a secret together with its long parts, unless it only names a site", () => {
  const url = "https://hooks.a.test/services/T01/0123456789abcdefXYZ?key=fedcba9876543210&v=2";
  expect(secretsOf({ url })).toEqual([url, "0123456789abcdefXYZ", "fedcba9876543210"]);
  expect(secretsOf({ url: "https://grafana.a.test" })).toEqual([]);
  expect(secretsOf({ base_url: "https://me:p%40ssword@a.test/v1" })).toEqual(["p%40ssword", "p@ssword"]);
});

test("the token after a scheme and each line of a key are secrets by themselves", () => {
  expect(secretsOf({ authorization: "Bearer 0123456789abcdef" })).toContain("0123456789abcdef");
  const lines = ["A".repeat(64), "B".repeat(20)];
  const key = ["-----BEGIN TEST KEY-----", ...lines, "-----END TEST KEY-----"].join("\n");
  expect(secretsOf({ private_key: key })).toEqual([key, ...lines]);
});

test("a token is taken from the first field that has one", () => {
  expect(tokenOf({ api_token: " ", bot_token: "xoxb-1\n", token: "other" })).toBe("xoxb-1");
  expect(() => tokenOf({ password: "hunter2" })).toThrow("holds no token");
});
