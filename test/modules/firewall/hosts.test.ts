import { expect, test } from "vitest";
import { hostMatches, isPublicHost } from "../../../src/firewall/hosts.ts";

test.each(["example.com", "API.Example.COM.", "a.test", "a.test:8443", "bücher.example", "1password.test"])(
  "%s is public",
  (host) => expect(isPublicHost(host)).toBe(true),
);

test("no spelling of an IP address is public", () => {
  const addresses =
    "192.0.2.1 192.0.2.1. 192.513 3221225985 0xc0000201 0xc0.0.2.0x1 0300.0.2.1 １９２。０。２。１";
  const more = ["%31%39%32.0.2.1", "192.0.2.1:443", "[2001:db8::1]", "2001:db8::1", "[::ffff:192.0.2.1]"];
  expect([...addresses.split(" "), ...more].filter(isPublicHost)).toEqual([]);
});

test("local, internal and malformed names are not public", () => {
  const local =
    "localhost LOCALHOST. a.localhost printer.local db.internal nas.home.arpa api.default.svc wiki";
  const malformed = [
    "",
    "a..test",
    "a.test..",
    "a.test/x",
    "u@a.test",
    "a .test",
    "*.a.test",
    `${"a".repeat(64)}.test`,
  ];
  expect([...local.split(" "), "192.0.2.1.nip.io", ...malformed].filter(isPublicHost)).toEqual([]);
});

test.each([
  ["a.test", "A.TEST.", true],
  ["a.test", "a.test:443", true],
  ["a.test", "a.test:8443", false],
  ["a.test:8443", "a.test:8443", true],
  ["a.test", "x.a.test", false],
  ["*.a.test", "y.x.a.test", true],
  ["*.a.test", "a.test", false],
  ["*.a.test", "xa.test", false],
  ["*.a.test", "x.a.test.b.test", false],
  ["*.", "a.test", false],
  ["*", "a.test", false],
  ["bücher.example", "xn--bcher-kva.example", true],
])("%s against %s is %s", (pattern, host, matches) => expect(hostMatches(pattern, host)).toBe(matches));
