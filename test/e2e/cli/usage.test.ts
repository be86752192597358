import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadCommands } from "../../../cli/commands/index.ts";
import { flagName } from "../../../cli/frame/command.ts";
import { GLOBAL_FLAGS } from "../../../cli/frame/global-flags.ts";
import { packagePath } from "../../../cli/local/package-files.ts";
import { version } from "../../../package.json";
import { scratchFolder } from "../support/cleanup.ts";
import { createCli } from "../support/cli.ts";
import { writeBundle } from "./world.ts";

const cli = createCli();

const leavesOf = (path, spec) =>
  spec.commands
    ? Object.entries(spec.commands).flatMap(([name, child]) => leavesOf(`${path} ${name}`, child))
    : [{ path, spec }];

describe("help", () => {
  it("lists every command when run with nothing", async () => {
    const { code, stdout } = await cli.run([]);
    expect(code).toBe(0);
    for (const { name } of await loadCommands()) expect(stdout).toMatch(new RegExp(`^  ${name}\\b`, "m"));
  });

  it("shows a command's flags and examples, asked either way", async () => {
    const { stdout } = await cli.run(["events", "--help"]);
    expect(stdout).toMatch(/--since <when>[\s\S]*Examples:\n {2}zombiectl events/);
    expect((await cli.run(["help", "events"])).stdout).toBe(stdout);
    expect((await cli.run(["help", "tenant", "provider", "set"])).stdout).toContain("--credential <name>");
  });

  it("gives every command examples that use only flags it has", async () => {
    for (const { path, spec } of (await loadCommands()).flatMap(({ name, spec }) => leavesOf(name, spec))) {
      const flags = Object.keys({ ...GLOBAL_FLAGS, ...spec.flags }).map(flagName);
      expect(spec.examples.length, path).toBeGreaterThan(0);
      for (const example of spec.examples) {
        expect(example).toContain(`zombiectl ${path}`);
        expect(flags, example).toEqual(expect.arrayContaining(example.match(/--[a-z-]+/g) ?? []));
      }
    }
  });

  it("prints the version", async () => {
    expect(await cli.run(["-v"])).toMatchObject({ code: 0, stdout: `${version}\n` });
  });
});

describe("bad usage", () => {
  it.each([
    [["stauts"], "Did you mean status?"],
    [["credential", "lst"], "Did you mean list?"],
    [["list", "--limt", "3"], "Did you mean --limit?"],
    [["workspace"], "zombiectl workspace --help"],
    [["stop"], "zombiectl stop --help"],
    [["list", "--limit", "ten"], "whole number"],
    [["billing", "credit", "1,000"], "without commas"],
    [["billing", "mode", "free"], "prepaid, postpaid"],
    [["logs"], "Name one agent"],
    [["install"], "either --from or a template"],
    [["list", "--api", "agents.example.test"], "not an http or https URL"],
    [["list", "--api", "http://agents.example.test"], "unencrypted"],
  ])("exits 2 for %j, saying %j", async (args, advice) => {
    const { code, stdout, stderr } = await cli.run(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toContain(advice);
  });

  it("is one line of JSON on stdout under --json", async () => {
    const { code, stdout } = await cli.run(["stauts", "--json"]);
    expect(code).toBe(2);
    expect(stdout.trimEnd()).not.toContain("\n");
    expect(JSON.parse(stdout).error).toMatchObject({ code: "USAGE", request_id: null });
  });

  it("says how to log in, without calling any server", async () => {
    const { code, stdout } = await cli.run(["list", "--json"]);
    expect(code).toBe(1);
    expect(JSON.parse(stdout).error).toMatchObject({
      code: "AUTH_REQUIRED",
      message: expect.stringContaining("http://127.0.0.1:8787"),
    });
  });
});

describe("templates", () => {
  it("scaffolds a sample that validates, and never writes over it", async () => {
    const cwd = scratchFolder();
    expect(await cli.json(["init"], { cwd })).toMatchObject({ status: "scaffolded", path: "platform-ops" });
    const folder = join(cwd, "platform-ops");
    expect(await cli.json(["validate"], { cwd: folder })).toMatchObject({
      valid: true,
      name: "platform-ops",
    });

    writeFileSync(join(folder, "SKILL.md"), "Mine.");
    expect((await cli.run(["install", "platform-ops"], { cwd })).code).toBe(1);
    expect(readFileSync(join(folder, "SKILL.md"), "utf8")).toBe("Mine.");
  });

  it("writes where --dir says, and quotes that path in the next command", async () => {
    const { stdout } = await cli.run(["init", "platform-ops", "--dir", "my agents/ops"], {
      cwd: scratchFolder(),
    });
    expect(stdout).toContain("zombiectl credential add github");
    expect(stdout).toContain("zombiectl install --from 'my agents/ops'");
  });

  it("tells a misspelt template from a folder given without --from", async () => {
    expect((await cli.run(["install", "platfrom-ops"])).stderr).toContain('Did you mean "platform-ops"?');
    expect((await cli.run(["install", writeBundle("mine")])).stderr).toContain("install --from");
  });
});

describe("validate", () => {
  it("lists every fault with its file and line, and exits 2", async () => {
    const folder = writeBundle("broken", "tools: [calculater]\nbudget: { daily_dollars: -1 }");
    const { code, stderr } = await cli.run(["validate", folder]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/TRIGGER\.md:3 [\s\S]*calculator[\s\S]*TRIGGER\.md:4 /);
    const { error } = JSON.parse((await cli.run(["validate", folder, "--json"])).stdout);
    expect(error).toMatchObject({ code: "UZ-ZMB-008", errors: [{ line: 3 }, { line: 4 }] });
  });

  it("reads files saved with a BOM, CRLF and another letter case, named by one of them", async () => {
    const folder = writeBundle("windows");
    const path = join(folder, "TRIGGER.md");
    writeFileSync(path, `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
    renameSync(join(folder, "SKILL.md"), join(folder, "Skill.md"));
    expect(await cli.json(["validate", path])).toMatchObject({ name: "windows" });
  });

  it("names a file that is missing, or is not UTF-8", async () => {
    expect(await cli.run(["validate", scratchFolder()])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no TRIGGER.md"),
    });
    const folder = writeBundle("wide");
    writeFileSync(join(folder, "SKILL.md"), "\ufeffYou watch.", "utf16le");
    expect((await cli.run(["validate", folder])).stderr).toContain("SKILL.md is not UTF-8");
  });
});

describe("completion", () => {
  it.each([
    ["zombiectl work", ["workspace"]],
    ["zombiectl --json tenant provider s", ["show", "set"]],
    ["zombiectl logs x --fo", ["--follow"]],
    ["zombiectl approval list --status d", ["denied"]],
    ["zombiectl init platf", ["platform-ops"]],
    ["zombiectl install --from ", []],
  ])("finishes %j in bash", (line, words) => {
    const script = `zombiectl() { "$NODE" "$CLI" "$@"; }; eval "$(zombiectl completion bash)"
      COMP_POINT=\${#COMP_LINE}; _zombiectl; echo "\${COMPREPLY[*]}"`;
    const env = { NODE: process.execPath, CLI: packagePath("dist/cli/zombiectl.js"), COMP_LINE: line };
    const printed = execFileSync("bash", ["--norc", "-c", script], {
      env: { ...env, PATH: process.env.PATH },
    });
    expect(String(printed).trim()).toBe(words.join(" "));
  });

  it("gives zsh and fish a description with each word", async () => {
    const offer = async (shell) => (await cli.run(["completion", shell, "--line", "zombiectl wh"])).stdout;
    expect(await offer("zsh")).toMatch(/^why:Explain/);
    expect(await offer("fish")).toMatch(/^why\tExplain/);
  });
});
