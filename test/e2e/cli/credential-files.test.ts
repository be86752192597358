import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { readPrivateKey } from "../../../cli/credentials/key-files.ts";
import { readKubeconfig } from "../../../cli/credentials/kubeconfig.ts";
import { scratchFolder } from "../support/cleanup.ts";
import { writeFiles } from "../support/files.ts";
import { startWorld } from "./world.ts";

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const [PKCS1, PKCS8] = ["pkcs1", "pkcs8"].map((type) => privateKey.export({ type, format: "pem" }));

function file(text, others = {}) {
  const folder = scratchFolder();
  writeFiles(folder, { file: text, ...others });
  return join(folder, "file");
}

const kubeconfig = (user, server = "https://k8s.example.com:6443") =>
  stringify({
    "current-context": "prod",
    contexts: ["staging", "prod"].map((name) => ({ name, context: { cluster: name, user: name } })),
    clusters: [
      { name: "staging", cluster: { server: "https://rancher.example.com/k8s/clusters/c-1" } },
      { name: "prod", cluster: { server, "certificate-authority-data": "AAAA" } },
    ],
    users: [
      { name: "staging", user: { tokenFile: "token" } },
      { name: "prod", user },
    ],
  });

describe("a kubeconfig", () => {
  test("gives its current context, or the one that is named", async () => {
    const path = file(`\ufeff${kubeconfig({ token: "prod-token" }).replaceAll("\n", "\r\n")}`, {
      token: "staging-token\n",
    });
    expect(await readKubeconfig(path, {})).toEqual({
      fields: { host: "k8s.example.com:6443", token: "prod-token" },
      note: expect.stringContaining("its own CA"),
    });
    expect((await readKubeconfig(path, { context: "staging" })).fields).toEqual({
      host: "rancher.example.com",
      base_url: "https://rancher.example.com/k8s/clusters/c-1",
      token: "staging-token",
    });
  });

  test.each([
    [kubeconfig({ exec: { command: "aws" } }), "running a program"],
    [kubeconfig({ "client-key-data": "AAAA" }), "client certificate"],
    [kubeconfig({ token: "REDACTED" }), "hidden"],
    [kubeconfig({ token: "admin-token", as: "viewer" }), "impersonates"],
    [kubeconfig({ token: "prod-token" }, "https://10.0.0.1:6443"), "only by name"],
    ["token: [secret-word\nusers:", /^\S+ is not valid YAML, at line \d\.$/],
    ["kind: Pod", "not a kubeconfig"],
  ])("that cannot work is refused with the cause (%#)", async (text, cause) => {
    await expect(readKubeconfig(file(text), {})).rejects.toThrow(cause);
  });
});

test.each([
  PKCS1,
  `\ufeff${PKCS1.replaceAll("\n", "\r\n")}`,
  PKCS1.replaceAll("\n", "\\n"),
  PKCS1.replaceAll(/^/gm, "  "),
  PKCS1.replaceAll("\n", "\n\n"),
])("a PEM file gives the same key however it was saved (%#)", async (text) => {
  expect(await readPrivateKey(file(text))).toBe(PKCS8);
});

describe("credential add and test", async () => {
  let isInstalled = true;
  const github = ({ url }) =>
    url.endsWith("/access_tokens") && !isInstalled
      ? Response.json({ message: "Not Found" }, { status: 404 })
      : Response.json({ token: "installation-ticket" });
  const { cli, install } = await startWorld({
    "api.github.com": { fetch: github },
    "oauth2.googleapis.com": { fetch: () => Response.json({ access_token: "google-ticket" }) },
    "prometheus.example.com": { fetch: () => new Response("<html>Sign in</html>") },
  });
  const add = (...args) => cli.json(["credential", "add", ...args]);
  const tested = async (...args) =>
    JSON.parse((await cli.run(["credential", "test", ...args, "--json"])).stdout).results[0];

  test("a name in another letter case, and a misspelt webhook_secret, are pointed out", async () => {
    const store = (name, data) =>
      cli.run(["credential", "add", name, `--data=@${file(JSON.stringify(data))}`]);
    expect((await store("relay", { webhook_secret: "a-secret-of-the-relay" })).stdout).not.toContain("!");
    const { stdout } = await store("Relay", { "webhook-secret": "a-secret-of-the-relay" });
    expect(stdout).toMatch(/relay is another credential.*not `?webhook-secret/s);
  });

  test("a GitHub App that doctor passes works, and one that does not is named", async () => {
    await add(
      "github",
      "--kind",
      "github_app",
      "--private-key",
      file(PKCS1),
      "--field",
      "app_id=1",
      "--field",
      "installation_id=2",
    );
    await install("ci", "skills: [github]\ncredentials: [github]");
    const doctor = async () =>
      JSON.parse((await cli.run(["doctor", "--json"])).stdout).checks.find(
        ({ name }) => name === "credentials_work",
      );
    expect(await doctor()).toMatchObject({ ok: true, detail: expect.stringContaining("1 passed") });
    isInstalled = false;
    await add("github", "--force", "--field", "installation_id=3");
    expect(await doctor()).toMatchObject({
      ok: false,
      detail: expect.stringContaining("Check `installation_id`"),
    });
  });

  test("Google's file is stored as it was downloaded", async () => {
    const key = {
      type: "service_account",
      project_id: "shop",
      private_key: PKCS8,
      client_email: "a@shop.iam.gserviceaccount.com",
      auth_uri: "https://accounts.google.com/o/oauth2/auth",
    };
    expect(await add("gcp", `--data=@${file(JSON.stringify(key))}`)).toMatchObject({
      hosts: ["*.googleapis.com"],
      secret_fields: ["private_key"],
    });
    expect((await tested("gcp")).status).toBe("ok");
  });

  test("a sign-in page in place of the service fails the test", async () => {
    await add("prometheus", "--host", "prometheus.example.com", "--anonymous");
    expect(await tested("prometheus")).toMatchObject({
      status: "failed",
      detail: expect.stringContaining("not JSON"),
    });
  });

  test("a credential that no skill knows is untested, until a URL on its own host is named", async () => {
    await add("vendor", "--host", "prometheus.example.com", `--data=@${file('{"token":"vendor-token"}')}`);
    expect((await tested("vendor")).status).toBe("untested");
    expect((await tested("vendor", "--url", "https://prometheus.example.com/me")).status).toBe("ok");
    expect((await tested("vendor", "--url", "https://api.github.com/")).detail).toContain("not bound to");
  });
});
