import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { createCli } from "../e2e/support/cli.ts";
import { startCloudflare } from "../e2e/support/cloudflare.ts";
import { refusal } from "../stand-ins/cloudflare.ts";

const NAME = "zombie-edge";
const cloudflare = await startCloudflare();
const { cli } = cloudflare;
const keysOf = (secrets) =>
  Object.fromEntries(Object.entries(secrets).filter(([name]) => name.startsWith("MASTER_KEY")));

/** The command lines of this test's wrangler processes, where the system shows them in /proc. */
function commandLines() {
  const pids = process.platform === "linux" ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  return pids.flatMap((pid) => {
    try {
      const isOurs = readlinkSync(`/proc/${pid}/cwd`).startsWith(cloudflare.home);
      return isOurs ? readFileSync(`/proc/${pid}/cmdline`, "utf8") : [];
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  });
}

test("without a login, a dry run shows the whole plan and a real one says how to log in", async () => {
  const stranger = createCli({ env: cloudflare.withoutLogin });
  const { stdout, code } = await stranger.run(["deploy", "--dry-run"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/create +queue +zombie-edge-dead-letters/)]);
  expect((await stranger.run(["deploy"])).stderr).toContain("wrangler login");
  expect(cloudflare.calls).toEqual([]);
});

test("a failure to list the secrets is not taken for their absence", async () => {
  cloudflare.hooks.around = (call, answer) =>
    call.endsWith("/secrets") ? refusal(403, 10023, "No access to secrets.") : answer();
  const { code, stderr } = await cli.run(["deploy"]);
  expect(stderr).toContain("No access to secrets.");
  expect([code, cloudflare.writes(), cloudflare.backedUp()]).toEqual([1, [], []]);
});

test("a first run that loses the answer to each change in turn ends with one key, which is backed up", async () => {
  const cut = new Set();
  const keysSeen = new Set();
  cloudflare.hooks.around = async (call, answer) => {
    const response = await answer();
    keysSeen.add(cloudflare.secretsOf(NAME).MASTER_KEY_1);
    if (cut.has(call) || !cloudflare.writes().includes(call)) return response;
    cut.add(call);
    return refusal(400, 1, "The answer was lost.");
  };
  let run;
  for (let tries = 0; run?.code !== 0 && tries < 25; tries++) {
    run = await cli.run(["deploy"]);
    if (run.code !== 0) expect(run.stderr, run.stderr).toContain("The answer was lost.");
  }
  const { MASTER_KEY_1, SETUP_SECRET } = cloudflare.secretsOf(NAME);
  expect(run.stdout).toContain(`https://zombie-edge.stand-in.workers.dev/#setup=${SETUP_SECRET}\n`);
  expect([...cut]).toEqual(
    expect.arrayContaining([
      "POST /d1/database",
      `PUT /workers/scripts/${NAME}`,
      "POST /queues/:id/consumers",
    ]),
  );
  expect([...keysSeen]).toEqual([undefined, MASTER_KEY_1]);
  expect(cloudflare.backedUp()).toEqual([{ MASTER_KEY_1 }]);
  expect(cloudflare.queues.map(({ consumers }) => consumers.length)).toEqual([1, 1]);
  expect([cloudflare.databases.length, cloudflare.namespaces.length]).toEqual([1, 1]);
});

test("an upgrade keeps every secret and dashboard variable, and adds what --set names", async () => {
  cloudflare.hooks.around = (_, answer) => answer();
  cloudflare.use(NAME);
  const variable = { type: "plain_text", name: "LOG_LEVEL", text: "info" };
  const before = { secrets: cloudflare.secretsOf(NAME), version: cloudflare.workers.get(NAME).live };
  before.version.bindings.push(variable);

  const env = { OPEN_SIGNUP: "true", MASTER_KEY_1: "stray", AUTH_SECRET: "stray", CLOUDFLARE_ACCOUNT_ID: "" };
  const result = await cli.json(["deploy", "--set", "OPEN_SIGNUP"], { env });
  expect(result).toMatchObject({ setup_url: null, master_key_backup: null });
  expect(cloudflare.secretsOf(NAME)).toEqual({ ...before.secrets, OPEN_SIGNUP: "true" });
  expect(cloudflare.workers.get(NAME).live.id).not.toBe(before.version.id);
  expect(cloudflare.workers.get(NAME).live.bindings).toContainEqual(variable);
});

test("with a login, a dry run reads the account and changes nothing", async () => {
  const before = cloudflare.writes();
  const { steps } = await cli.json(["deploy", "--dry-run", "--rotate-master-key"]);
  expect(steps.filter(({ action }) => action !== "keep")).toEqual([
    { action: "create", kind: "master key", name: "MASTER_KEY_2" },
    { action: "upgrade", kind: "Worker", name: NAME },
  ]);
  expect([cloudflare.writes(), cloudflare.backedUp().length]).toEqual([before, 1]);
});

test("a rotation bars a rival on another machine, survives Ctrl-C, and shows no secret in a command line", async () => {
  const { MASTER_KEY_1 } = cloudflare.secretsOf(NAME);
  const stalled = Promise.withResolvers();
  cloudflare.hooks.around = (call, answer) => {
    if (!call.endsWith("/assets-upload-session")) return answer();
    stalled.resolve(commandLines().join("\n"));
    return new Promise(() => {});
  };
  const first = cli.start(["deploy", "--rotate-master-key"]);
  const seen = await stalled.promise;
  const { MASTER_KEY_2 } = cloudflare.backedUp()[1];
  if (process.platform === "linux") expect(seen).toContain("--secrets-file");
  expect(seen).not.toContain(MASTER_KEY_2);

  const rival = await createCli({ env: cloudflare.env }).run(["deploy", "--rotate-master-key"]);
  expect(rival.stderr).toContain("Another run has just made its own MASTER_KEY_2");
  expect((await first.kill("SIGINT")).code).toBe(130);
  await vi.waitFor(() => expect(commandLines()).toEqual([]), 10_000);

  cloudflare.hooks.around = (_, answer) => answer();
  await cli.json(["deploy", "--rotate-master-key"]);
  expect(keysOf(cloudflare.secretsOf(NAME))).toEqual({ MASTER_KEY_1, MASTER_KEY_2 });
  expect(cloudflare.backedUp()).toEqual([{ MASTER_KEY_1 }, { MASTER_KEY_2 }]);
});

test("another name is another deployment, with nothing shared", async () => {
  const before = structuredClone(cloudflare.workers.get(NAME));
  await cli.json(["deploy", "--name", "staging"], { env: { WRANGLER_CI_OVERRIDE_NAME: NAME } });
  expect(cloudflare.workers.get(NAME)).toEqual(before);
  const own = (worker) =>
    worker.live.bindings.flatMap(
      (each) => each.database_id ?? each.namespace_id ?? each.queue_name ?? each.text ?? [],
    );
  expect(own(cloudflare.workers.get("staging")).filter((value) => own(before).includes(value))).toEqual([]);
  expect(cloudflare.queues.find(({ queue_name }) => queue_name === "staging-runs").consumers).toMatchObject([
    { script: "staging", dead_letter_queue: "staging-dead-letters" },
  ]);
});

test("when the Worker is deleted and its data remains, only its backups bring it back", async () => {
  const keys = keysOf(cloudflare.secretsOf(NAME));
  cloudflare.deleteWorker(NAME);
  const before = cloudflare.writes();
  const refused = await cli.run(["deploy"]);
  expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining("--restore")]);
  expect(cloudflare.writes()).toEqual(before);

  const result = await cli.json(["deploy", "--restore", cloudflare.backups]);
  expect(result).toMatchObject({ setup_url: null, master_key_backup: null });
  expect(keysOf(cloudflare.secretsOf(NAME))).toEqual(keys);
});

test("wrangler called nothing that the stand-in lacks, and no other host", () => {
  expect(cloudflare.unknownCalls).toEqual([]);
});
