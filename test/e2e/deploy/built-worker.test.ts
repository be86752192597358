import { expect, test } from "vitest";
import { readPackageFile } from "../../../cli/local/package-files.ts";
import { SETTINGS } from "../../worker/support/settings.ts";

const code = readPackageFile("dist/worker/index.js");
// The bundler heads each module with its path.
const modules = code
  .match(/(?<=^\/\/ )\S+\.[cm]?[jt]sx?$/gm)
  .filter((path) => !path.includes("node_modules/"));
const ownCode = modules.map(readPackageFile).join("\n");

test("the built Worker is made of src/ and workers/ alone", () => {
  expect(modules).toContain("src/vault/seal.ts");
  expect(modules.filter((path) => !/^(src|workers)\//.test(path))).toEqual([]);
});

test("it holds no key, no local owner and no stand-in", () => {
  const secrets = Object.entries(SETTINGS).flatMap(([name, value]) => (/KEY|SECRET/.test(name) ? value : []));
  const local = ["zombie-edge.localhost", "zombie-demo.test", "X-Forwarded-Host"];
  expect([...secrets, ...local].filter((text) => code.includes(text))).toEqual([]);
  expect(ownCode.match(/["'`][\w+/-]{43}=["'`]/g)).toBeNull();
});

test("no secret has a fallback, and nothing asks whether this is development", () => {
  expect(ownCode.match(/(_SECRET|_KEY\w*)\b\s*(\?\?|\|\|)\s*["'`][^"'`]/g)).toBeNull();
  expect(
    ownCode.match(/NODE_ENV|import\.meta\.env|\b(env|settings)\.(DEV|DEBUG|ENVIRONMENT|MINIFLARE)/g),
  ).toBeNull();
  expect(JSON.parse(readPackageFile("dist/worker/wrangler.json"))).not.toHaveProperty("vars");
});
