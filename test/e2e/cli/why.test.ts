// Each way in which a webhook can fail to wake an agent: reproduced as a sender would, then diagnosed.
import { createHmac, randomUUID } from "node:crypto";
import { describe, expect, it } from "vitest";
import { startWorld, writeFile } from "./world.ts";

const SECRET = "9d2b6f1e4c8a7d3b5e0f";
const GITHUB = "trigger: { type: webhook, source: github, events: [push] }";

const { cli, apiUrl, cue, install, store, events, waitForEvents } = await startWorld();
await store("github", { webhook_secret: SECRET });

const hmac = (secret, text) => createHmac("sha256", secret).update(text).digest("hex");

async function post(url, headers, body) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body,
  });
  return [response.status, (await response.json()).error_code];
}

function deliver(url, { body = '{"ref": "main"}', secret = SECRET, id = randomUUID(), event = "push" } = {}) {
  const signature = `sha256=${hmac(secret, body)}`;
  return post(
    url,
    { "x-github-event": event, "x-github-delivery": id, "x-hub-signature-256": signature },
    body,
  );
}

const urlOf = async (name, yaml = GITHUB) => Object.values((await install(name, yaml)).webhook_urls)[0];

/** The finding with that outcome, after checking that a person is shown its cause and next step too. */
async function why(agent, outcome) {
  const { findings } = await cli.json(["why", agent]);
  expect(findings.map((finding) => finding.outcome)).toContain(outcome);
  const finding = findings.find((finding) => finding.outcome === outcome);
  const { stdout } = await cli.run(["why", agent]);
  expect(stdout).toContain(finding.cause);
  expect(stdout).toContain(finding.next_step);
  return finding;
}

describe("why", () => {
  it("gives the right URL when nothing arrived, as after UZ-WH-001", async () => {
    const url = await urlOf("unreached");
    expect(await deliver(`${apiUrl}/v1/webhooks/019b76da-a800-7c3e-9d41-5f0a2b6c8e17/github`)).toEqual([
      404,
      "UZ-WH-001",
    ]);
    expect(await events("unreached", "--actor", "webhook:*", "--since", "1h")).toEqual([]);
    expect((await why("unreached", "nothing_arrived")).next_step).toContain(url);
  });

  it("shows a delivery to a source that the agent lacks as webhook:unknown", async () => {
    const [status] = await deliver((await urlOf("mislabelled")).replace(/github$/, "gitlab"));
    expect(status).toBeGreaterThanOrEqual(400);
    expect((await why("mislabelled", "rejected")).actor).toBe("webhook:unknown");
  });

  it.each([
    ["a malformed body", { body: "{oops" }, 400, "UZ-WH-002"],
    ["an empty body", { body: "" }, 400, "UZ-WH-002"],
    ["a wrong secret", { secret: "another" }, 401, "UZ-WH-010"],
    ["a body over 1 MiB", { body: JSON.stringify({ pad: "x".repeat(1024 * 1024) }) }, 413, "UZ-WH-030"],
  ])("names %s, and counts the tries", async (fault, delivery, status, code) => {
    const name = fault.toLowerCase().replaceAll(" ", "-");
    const url = await urlOf(name);
    for (let tries = 0; tries < 3; tries++) expect(await deliver(url, delivery)).toEqual([status, code]);
    expect(await why(name, "rejected")).toMatchObject({ code, count: 3, actor: "webhook:github" });
    expect((await events(name, "--actor", "webhook:*", "--since", "1h"))[0]).toMatchObject({
      status: "rejected",
      trail: [],
    });
  });

  it("names a stale timestamp", async () => {
    await store("slack", { webhook_secret: SECRET });
    const url = await urlOf("late", "trigger: { type: webhook, source: slack }");
    const [time, body] = [String(Math.floor(Date.now() / 1000) - 600), '{"type": "event_callback"}'];
    const headers = {
      "x-slack-request-timestamp": time,
      "x-slack-signature": `v0=${hmac(SECRET, `v0:${time}:${body}`)}`,
    };
    expect(await post(url, headers, body)).toEqual([401, "UZ-WH-011"]);
    expect((await why("late", "rejected")).code).toBe("UZ-WH-011");
  });

  it("names the credential that a wrong secret_ref points at", async () => {
    const url = await urlOf(
      "keyless",
      "trigger: { type: webhook, source: github, signature: { secret_ref: github_secret } }",
    );
    expect(await deliver(url)).toEqual([401, "UZ-WH-020"]);
    expect((await why("keyless", "no_secret")).cause).toContain('"github_secret"');
    expect((await why("keyless", "rejected")).code).toBe("UZ-WH-020");
  });

  it("says to resume a stopped agent, and to replace a killed one", async () => {
    const url = await urlOf("halted");
    await cli.json(["stop", "halted"]);
    expect(await deliver(url)).toEqual([403, "UZ-WH-003"]);
    expect((await why("halted", "refused")).code).toBe("UZ-WH-003");
    expect((await why("halted", "not_active")).next_step).toContain("zombiectl resume halted");
    await cli.json(["kill", "halted"]);
    expect((await deliver(url))[0]).toBe(200);
    expect((await why("halted", "not_active")).next_step).toContain("zombiectl delete halted");
  });

  it("names the line that filtered a delivery, and tells a duplicate from a run", async () => {
    const url = await urlOf(
      "choosy",
      'trigger:\n  type: webhook\n  source: github\n  filter: payload.ref == "main"',
    );
    await deliver(url, { body: '{"ref": "topic"}' });
    await deliver(url, { id: "same" });
    await deliver(url, { id: "same" });
    await waitForEvents("choosy", "processed");
    const filtered = await why("choosy", "filtered");
    expect(filtered.cause + filtered.next_step).toMatch(/line 6|TRIGGER\.md:6/);
    expect(
      (await cli.json(["why", "choosy"])).findings.map(({ outcome, count }) => `${outcome} ${count}`).sort(),
    ).toEqual(["duplicate 1", "filtered 1", "processed 1"]);
  });

  it("shows deliveries that were merged into one run", async () => {
    const url = await urlOf(
      "merging",
      "trigger: { type: webhook, source: github, events: [push], coalesce: { quiet: 1s } }",
    );
    await Promise.all([deliver(url), deliver(url), deliver(url)]);
    await waitForEvents("merging", "processed");
    expect((await cli.run(["why", "merging"])).stdout).toMatch(/Merged into one run .*2 times/);
  });

  it("names a budget that was reached", async () => {
    await deliver(await urlOf("broke", `${GITHUB}\nbudget: { daily_dollars: 0.000001 }`));
    await waitForEvents("broke", "agent_error");
    expect((await why("broke", "agent_error")).code).toBe("UZ-ZMB-001");
  });
});

describe("trigger", () => {
  it("says which event a coalesced delivery joined", async () => {
    await install("joining", "trigger: { type: webhook, source: github, events: [push], coalesce: {} }");
    const args = ["trigger", "joining", "--file", writeFile("{}"), "--event", "push"];
    const first = await cli.json(args);
    expect((await cli.run(args)).stdout).toContain(`It joined event ${first.event_id}`);
  });

  it("sends a signed delivery without showing the secret, and can watch its run", async () => {
    await urlOf("tested");
    const file = writeFile(`\ufeff{\r\n "ref": "${cue({ text: "Seen." })}"\r\n}\r\n`);
    const { code, stdout, stderr } = await cli.run([
      "trigger",
      "tested",
      "--file",
      file,
      "--event",
      "push",
      "--follow",
    ]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Accepted.*HTTP 202.*\nSeen\.\n$/)]);
    expect(stdout + stderr).not.toContain(SECRET);
  });

  it("exits 0 for a filtered delivery, 1 for a rejected one, and 2 for a missing file", async () => {
    const send = (event, stdin) => cli.run(["trigger", "tested", "--file", "-", "--event", event], { stdin });
    expect(await send("issues", "{}")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("filtered"),
    });
    expect((await send("push", "{oops")).code).toBe(1);
    expect((await cli.run(["trigger", "tested", "--file", "nowhere.json"])).code).toBe(2);
  });
});
