import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startWorld, writeFile } from "../cli/world.ts";
import { scratchFolder } from "../support/cleanup.ts";

export const TOKEN = "snapshot-token-3e9a1c";
export const MEMBER = { email: "oncall@example.test", password: "a long enough password" };

const agentKeys = (dollars) => `trigger: { type: webhook, source: alerts }
tools: [http_request, memory_store, cron_add]
credentials: [svc]
network: { allow: [svc.test] }
gates: { rules: [{ tool: http_request, action: POST }] }
budget: { daily_dollars: ${dollars} }`;

const call = (name, args) => ({ name, arguments: args });

/** Puts something in every store, and packs the platform's state, the CLI's files and an export. */
export async function makeSnapshot(path) {
  const { cli, api, dev, stateDir, cue, install, store, waitForEvents } = await startWorld();
  const folder = scratchFolder();
  await store("alerts", { webhook_secret: "snapshot-webhook-secret" });
  await store("svc", { token: TOKEN, host: "svc.test" });
  await install("ops", agentKeys(4));
  await install("ops", agentKeys(5));
  await cli.json(["workspace", "cap", "--monthly", "300"]);

  const toolCalls = [
    call("memory_store", { key: "own", content: "The café's migration failed." }),
    call("memory_store", { key: "shared", content: "Roll back first.", category: "workspace" }),
    call("cron_add", { schedule: "0 9 29 2 *", message: "A leap day." }),
  ];
  const payload = JSON.stringify({ note: cue({ toolCalls }, { text: "Noted." }) });
  await cli.json(["trigger", "ops", "--file", writeFile(payload), "--follow"]);

  const post = call("http_request", { method: "POST", url: "https://svc.test/restart" });
  await cli.json([
    "trigger",
    "ops",
    "--file",
    writeFile(JSON.stringify({ note: cue({ toolCalls: [post] }) })),
  ]);
  await waitForEvents("ops", "awaiting_approval");
  await cli.json(["stop", "ops"]);
  await cli.run(["steer", "ops", "This one waits."]);

  const invitation = await cli.json(["member", "invite", MEMBER.email, "--role", "operator"]);
  await api.anonymous.call("POST /v1/invitations/accept", { body: { token: invitation.token, ...MEMBER } });
  const { key } = await cli.json(["key", "add", "ci"]);
  const { balance_nanos } = await cli.json(["billing", "show"]);
  writeFileSync(join(folder, "facts.json"), JSON.stringify({ key, balance_nanos }));
  await cli.json(["export", join(folder, "export")]);

  await dev.kill();
  cpSync(stateDir, join(folder, "platform"), { recursive: true });
  cpSync(cli.stateDir, join(folder, "cli"), { recursive: true });
  execFileSync("tar", ["-czf", path, "-C", folder, "."]);
}
