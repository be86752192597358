import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { launchBrowser } from "../support/browser.ts";
import { scratchFolder } from "../support/cleanup.ts";
import { createCli } from "../support/cli.ts";
import { startDev } from "../support/platform.ts";

const { apiUrl, api, token, workspaceId } = await startDev();

const account = { email: "oncall@example.test", password: "a long enough password" };
const invitation = await api.call("POST /v1/tenants/me/invitations", { body: { role: "operator" } });
await api.anonymous.call("POST /v1/invitations/accept", { body: { token: invitation.token, ...account } });

const page = await (await launchBrowser()).newPage();
let isSignedIn = false;

async function startLogin(cli, name) {
  const login = cli.start(["login", "--api", apiUrl, "--tty", "--no-open", "--token-name", name, "--json"]);
  const [url] = await login.waitFor(/http\S+\/cli-auth\/\S+/);
  return { ...login, url, type: (line) => login.child.stdin.write(`${line}\n`) };
}

async function approve(url) {
  await page.goto(url);
  if (!isSignedIn) {
    await page.getByLabel("Email").fill(account.email);
    await page.getByLabel("Password").fill(account.password);
    await page.getByRole("button", { name: "Sign in" }).click();
    isSignedIn = true;
  }
  await page.getByRole("button", { name: "Approve" }).click();
  return page.getByTestId("code").innerText();
}

async function loggedIn(name) {
  const cli = createCli();
  const login = await startLogin(cli, name);
  login.type(await approve(login.url));
  expect((await login.ended).code).toBe(0);
  return cli;
}

const credentialsPath = (cli) => join(cli.stateDir, "credentials.json");
const otherThan = (code) => (code.startsWith("0") ? "111111" : "000000");

/** Makes the server refuse the saved token, as it does after 15 minutes. */
function spoilToken(cli) {
  const state = JSON.parse(readFileSync(credentialsPath(cli), "utf8"));
  state.logins[apiUrl].token = "stale";
  writeFileSync(credentialsPath(cli), JSON.stringify(state));
}

describe("login in a browser", () => {
  it("survives an early, a malformed and a wrong code, and leaves private files", async () => {
    const cli = createCli();
    const login = await startLogin(cli, "work-laptop");
    login.type("123456");
    await login.waitFor(/^! /m);
    const code = await approve(login.url);
    for (const line of ["12", otherThan(code), code]) login.type(line);

    const { code: exit, stdout, stderr } = await login.ended;
    expect([exit, stderr.match(/^! /gm).length]).toEqual([0, 3]);
    expect(JSON.parse(stdout)).toMatchObject({ status: "complete", token_saved: true, api_url: apiUrl });
    expect(await cli.json(["auth", "status"])).toMatchObject({
      authenticated: true,
      source: "file",
      token_name: "work-laptop",
      token: { role: "operator", expired: false },
      server_check: { status: "valid" },
    });
    expect((await cli.json(["workspace", "show"])).workspace_id).toBe(workspaceId);
    const modes = readdirSync(cli.stateDir).map((name) => [
      name,
      statSync(join(cli.stateDir, name)).mode & 0o777,
    ]);
    expect(modes).toEqual([
      ["credentials.json", 0o600],
      ["workspaces.json", 0o600],
    ]);
  });

  it("ends when the tries are used up, even if the right code follows", async () => {
    const login = await startLogin(createCli(), "guesser");
    const code = await approve(login.url);
    for (const line of [...Array(6).fill(otherThan(code)), code]) login.type(line);
    const { code: exit, stdout } = await login.ended;
    expect([exit, JSON.parse(stdout).error.code]).toEqual([1, "UZ-AUTH-013"]);
  });

  it("refreshes for many commands at once, and not after logout", async () => {
    const cli = await loggedIn("busy");
    spoilToken(cli);
    const stolen = readFileSync(credentialsPath(cli));
    const lists = await Promise.all(Array.from({ length: 6 }, () => cli.run(["list"])));
    expect(lists.map(({ code }) => code)).toEqual(Array(6).fill(0));
    expect(readFileSync(credentialsPath(cli), "utf8")).not.toContain("stale");

    expect(await cli.json(["logout"])).toEqual({
      status: "ok",
      logged_out: true,
      aborted_count: 0,
      server_revoke: "ok",
    });
    const status = await cli.run(["auth", "status", "--json"]);
    expect([status.code, JSON.parse(status.stdout).authenticated]).toEqual([1, false]);
    writeFileSync(credentialsPath(cli), stolen);
    expect((await cli.run(["list"])).stderr).toContain("expired or was revoked");
  });

  it("can be revoked from another terminal", async () => {
    const [lost, home] = [await loggedIn("lost-laptop"), await loggedIn("home")];
    expect((await home.run(["auth", "devices"])).stdout).toContain("lost-laptop");
    await home.json(["auth", "revoke", "lost-laptop"]);
    spoilToken(lost);
    expect((await lost.run(["auth", "status"])).code).toBe(1);
  });
});

describe("login with a token", () => {
  it.each([
    ["the flag", ["--token", token], {}],
    ["the environment", [], { env: { ZOMBIE_TOKEN: token } }],
    ["a pipe", [], { stdin: `\ufeff${token}\r\n` }],
  ])("takes it from %s, and remembers the URL", async (_, flags, options) => {
    const cli = createCli();
    await cli.json(["login", "--api", `${apiUrl}/`, ...flags], options);
    expect(await cli.json(["auth", "status"])).toMatchObject({ source: "file", api_url: apiUrl });
  });

  it("saves nothing when the token is refused, or there is none", async () => {
    const cli = createCli();
    expect((await cli.run(["login", "--api", apiUrl, "--token", "wrong"])).code).toBe(1);
    const { code, stderr } = await cli.run(["login", "--api", apiUrl, "--no-input"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("ZOMBIE_TOKEN")]);
    expect(readdirSync(cli.stateDir)).toEqual([]);
  });

  it("keeps the token to its own URL, and stays the default when `dev` starts", async () => {
    const cli = createCli();
    await cli.json(["login", "--api", apiUrl, "--token", token]);
    expect((await cli.run(["list", "--api", `${apiUrl}/other`])).stderr).toContain("not logged in");

    const dev = cli.start(["dev", "--json", "--offline", "--port", "0", "--state", scratchFolder()]);
    const [, localUrl] = await dev.waitFor(/"api_url":"([^"]+)"/);
    expect((await cli.json(["auth", "status"])).api_url).toBe(apiUrl);
    expect((await cli.json(["list", "--api", localUrl])).items).toEqual([]);
  });

  it.each([['{"token": "old-secret"}'], ['{"token": old-secret']])(
    "leaves the file %s alone, and names it",
    async (text) => {
      const cli = createCli();
      writeFileSync(credentialsPath(cli), text);
      const { code, stderr } = await cli.run(["login", "--api", apiUrl, "--token", token]);
      expect([code, stderr]).toEqual([1, expect.stringContaining(credentialsPath(cli))]);
      expect(stderr).not.toContain("old-secret");
      expect(readFileSync(credentialsPath(cli), "utf8")).toBe(text);
    },
  );
});
