import { describe, expect, it, vi } from "vitest";
import { parseLines, startWorld, writeFile } from "./world.ts";

const { cli, model, cue, install, store, events, waitForEvents } = await startWorld();
await install("ops", "tools: [calculator]");

const calculate = { toolCalls: [{ name: "calculator", arguments: { expression: "6*7" } }] };

/** A reply that the model gives only once released. */
function held(text) {
  const { promise, resolve } = Promise.withResolvers();
  return { reply: () => promise, release: () => resolve({ text }) };
}

describe("steer", () => {
  it("streams while the run is still going: words to stdout, tool calls to stderr", async () => {
    const end = held("It is 42.");
    const steer = cli.start(["steer", "ops", cue({ text: "Let me see.", ...calculate }, end.reply)]);
    await steer.waitFor(/✓ calculator .*6\*7/);
    expect(steer.output.stdout).toBe("Let me see.\n");
    end.release();
    expect(await steer.ended).toMatchObject({ code: 0, stdout: "Let me see.\nIt is 42.\n" });
  });

  it("prints only the result under --json", async () => {
    expect(await cli.json(["steer", "ops", cue(calculate, { text: "42." })])).toMatchObject({
      event_id: expect.stringMatching(/^\d+-\d+$/),
      kind: "complete",
      status: "processed",
      response_text: "42.",
    });
  });

  it("sends piped lines as one message, and with --tty as one each", async () => {
    await cli.json(["steer", "ops"], { stdin: "first line\nsecond line\n" });
    expect(model.requests.at(-1).messages.at(-1).content).toContain("first line\nsecond line");
    const stdin = `${cue({ text: "One." })}\r\n\r\n${cue({ text: "Two." })}`;
    expect(await cli.run(["steer", "ops", "--tty"], { stdin })).toMatchObject({
      code: 0,
      stdout: "One.\nTwo.\n",
    });
    expect((await cli.run(["steer", "ops"], { stdin: " \n" })).code).toBe(2);
  });

  it("goes on after a turn that fails, and then exits 1", async () => {
    const stdin = `${"x".repeat(9000)}\n${cue({ text: "Still here." })}\n`;
    const { code, stdout } = await cli.run(["steer", "ops", "--tty", "--json"], { stdin });
    expect(parseLines(stdout)).toMatchObject([
      { error: { code: "UZ-REQ-001" } },
      { response_text: "Still here." },
    ]);
    expect(code).toBe(1);
  });

  it("keeps the model's escape sequences from the terminal, live and in history", async () => {
    const live = await cli.run([
      "steer",
      "ops",
      cue({ text: "\x1b[31mred\x1b[0m \x1b]52;c;aGk=\x07 \x9b2J" }),
    ]);
    const printed =
      live.stdout + (await cli.run(["events", "ops"])).stdout + (await cli.run(["logs", "ops"])).stdout;
    expect(live.stdout).toMatch(/^red /);
    expect(printed).not.toMatch(/[^\P{Cc}\n]/u);
  });

  it("exits 130 on Ctrl-C, and leaves the run going", async () => {
    await install("patient", "tools: [calculator]");
    const end = held("Finished alone.");
    const steer = cli.start(["steer", "patient", cue(calculate, end.reply)]);
    await steer.waitFor(/calculator/);
    expect((await steer.kill("SIGINT")).code).toBe(130);
    end.release();
    expect(await waitForEvents("patient", "processed")).toMatchObject([{ response_text: "Finished alone." }]);
  });

  it("says that a stopped agent keeps the message, which runs on resume", async () => {
    await install("resting");
    await cli.json(["stop", "resting"]);
    const { code, stderr } = await cli.run(["steer", "resting", "hello"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("zombiectl resume resting")]);
    await cli.json(["resume", "resting"]);
    expect(await waitForEvents("resting", "processed")).toHaveLength(1);
  });
});

describe("approvals", async () => {
  await install("gated", 'tools: [calculator]\ngates: { rules: [{ tool: calculator, action: "*" }] }');

  it.each([
    ["approve", "approved", "ok"],
    ["deny", "denied", "denied"],
  ])("keep a steer waiting until someone runs `approval %s`", async (verb, outcome, stepStatus) => {
    const steer = cli.start(["steer", "gated", cue(calculate, { text: "Done." })]);
    const [, id] = await steer.waitFor(/zombiectl approval approve (\S+)\n/);
    expect((await cli.run(["approval", "list", "--zombie", "gated"])).stdout).toContain(id);
    expect((await cli.run(["approval", "show", id])).stdout).toContain('"expression": "6*7"');
    expect((await cli.run(["why", "gated"])).stdout).toContain("Waiting for approval");

    expect(await cli.json(["approval", verb, id, "--reason", "read it"])).toMatchObject({ outcome });
    expect(await steer.ended).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect((await events("gated"))[0].trail).toMatchObject([{ status: stepStatus }]);
    expect((await cli.json(["approval", "list", "--status", outcome])).items).toMatchObject([
      { gate_id: id },
    ]);
    expect((await cli.run(["approval", verb, id])).stderr).toContain("UZ-APPROVAL-006");
  });
});

describe("logs --follow", () => {
  it("prints the past once, then runs and dropped deliveries as they come", async () => {
    await store("github", { webhook_secret: "0f3a5c7e9b1d2f4a" });
    await install("followed", "tools: [calculator]\ntrigger: { type: webhook, source: github }");
    await cli.json(["steer", "followed", cue({ text: "Beyond the limit." })]);
    await cli.json(["steer", "followed", cue({ text: "In the past." })]);
    const asText = cli.start(["logs", "followed", "-f", "--limit", "1"]);
    const asJson = cli.start(["logs", "followed", "--follow", "--limit", "1", "--json"]);
    await Promise.all([asText, asJson].map((follower) => follower.waitFor(/In the past/)));

    const end = held("In the present.");
    const steer = cli.json(["steer", "followed", cue(calculate, end.reply)]);
    await asText.waitFor(/✓ calculator/);
    end.release();
    await steer;
    await cli.json(["trigger", "followed", "--event", "push", "--file", writeFile('{"ref": "main"}')]);
    await asText.waitFor(/filtered/);
    await vi.waitUntil(() => asJson.output.stdout.includes("filtered"), 10_000);

    const { code, stdout } = await asText.kill("SIGINT");
    expect(code).toBe(130);
    expect(stdout.match(/Beyond the limit|In the \w+/g)).toEqual(["In the past", "In the present"]);
    const rows = parseLines((await asJson.kill("SIGINT")).stdout);
    expect(rows.map((row) => row.response_text ?? row.status)).toEqual([
      "In the past.",
      "In the present.",
      "filtered",
    ]);
  });
});
