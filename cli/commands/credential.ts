import type { ApiClient } from "../client/api.ts";
import { command, group } from "../frame/command.ts";
import { CliError } from "../frame/errors.ts";
import type { Session } from "../frame/session.ts";
import { readCredentialData } from "../input/credential-data.ts";
import { didYouMean } from "../input/pick.ts";
import { confirm } from "../input/prompts.ts";
import { listed, localTime } from "../output/format.ts";
import { done, next, printNote, warning } from "../output/print.ts";
import { fields, table } from "../output/table.ts";
import { bold, withCommands } from "../output/text.ts";

const name = { description: "the credential's name", completes: "credentials" } as const;

const add = command({
  summary: "Seal a secret in the workspace's vault",
  details:
    "The data is a JSON object of at most 4 KiB. Without --data, a terminal asks for each field and hides what " +
    "you type. A name that exists is skipped. --force replaces it whole, so give all its fields and hosts again.",
  arguments: { name },
  flags: {
    data: { value: "@-|@file", description: "read the JSON from stdin, or from a file", completes: "paths" },
    host: {
      value: "host",
      description: "a host that the secret may be sent to; repeatable",
      repeatable: true,
    },
    force: { description: "replace it whole if it exists, as when rotating" },
  },
  examples: [
    "zombiectl credential add github",
    "zombiectl credential add github --data=@- --force < github.json",
    "zombiectl credential add status-page --host api.example.com --data=@key.json",
  ],
  async run({ name, data, host, force = false }, session) {
    const params = await session.workspace();
    const old = (await fetchCredentials(session.api, params)).find((each) => each.name === name);
    // Nobody should type a secret in only to hear that it was skipped.
    if (old && !force && data === undefined && process.stdin.isTTY) return showSkipped(session, old);
    const binding = host.length > 1 ? { hosts: host } : host[0] === undefined ? {} : { host: host[0] };
    const isRebound = (field: string) => host.length > 0 && (field === "host" || field === "hosts");
    const expected = force && old ? old.fields.filter((field) => !isRebound(field)) : [];
    const given = { ...(await readCredentialData(session, data, expected)), ...binding };
    const dropped = expected.filter((field) => !Object.hasOwn(given, field));
    // After `@-` there is no input left to answer with.
    if (dropped.length > 0 && data !== "@-") await confirm(session, `Erase ${listed(dropped)} from ${name}?`);
    const body = { name, data: given, overwrite: force };
    const stored = await session.api.call("POST /v1/workspaces/{workspace_id}/credentials", { params, body });
    if (stored.status === "skipped") return showSkipped(session, stored);
    const reach =
      stored.hosts.length > 0 ? `, for ${stored.hosts.join(", ")}.` : ". No tool can send it anywhere.";
    const isForTools = !("provider" in given) && Object.keys(given).some((key) => key !== "webhook_secret");
    const isUnbound = isForTools && stored.hosts.length === 0;
    await session.show({ ...stored, dropped }, () => [
      done(stored.status === "stored" ? "Stored " : "Replaced ", bold(name), reach),
      isUnbound && next("for an agent's calls, store it again with `--force --host <host>`."),
    ]);
    if (dropped.length > 0) {
      const step = "If its agents need that, store it again with all its fields.";
      printNote(warning(`${name} no longer has ${listed(dropped, "or")}. ${step}`));
    }
  },
});

export const list = command({
  summary: "List the workspace's credentials, without their values",
  examples: ["zombiectl credential list"],
  async run(_, session) {
    const credentials = await fetchCredentials(session.api, await session.workspace());
    const none = withCommands("No credentials here yet. Store one with `zombiectl credential add <name>`.");
    await session.show({ credentials }, () =>
      table(credentials, none, {
        name: ({ name }) => name,
        fields: ({ fields }) => fields.join(", "),
        hosts: ({ hosts }) => hosts.join(", ") || "none",
        created: ({ created_at }) => localTime(created_at),
      }),
    );
  },
});

const show = command({
  summary: "Show a credential's fields, hosts and dates, never its values",
  arguments: { name },
  examples: ["zombiectl credential show github"],
  async run({ name }, session) {
    const credentials = await fetchCredentials(session.api, await session.workspace());
    const found = credentials.find((credential) => credential.name === name);
    if (!found) {
      const extra = { name, exists: false };
      throw new CliError("NOT_FOUND", `There is no credential "${name}".`, {
        hint: lookAgain(name, credentials),
        extra,
      });
    }
    await session.show({ ...found, exists: true }, () =>
      fields({
        Name: bold(name),
        Fields: found.fields.join(", "),
        Hosts: found.hosts.join(", ") || "none",
        Created: localTime(found.created_at),
        Rotated: found.updated_at > found.created_at ? localTime(found.updated_at) : "never",
      }),
    );
  },
});

const erase = command({
  summary: "Erase a credential",
  details: "An agent that lists it fails its next event with UZ-ZMB-003.",
  arguments: { name },
  examples: ["zombiectl credential delete github"],
  async run({ name }, session) {
    const workspace = await session.workspace();
    const credentials = await fetchCredentials(session.api, workspace);
    const existed = credentials.some((credential) => credential.name === name);
    const params = { ...workspace, name };
    await session.api.call("DELETE /v1/workspaces/{workspace_id}/credentials/{name}", { params });
    await session.show({ status: "deleted", name, existed }, () => [
      existed ? done(`Deleted ${name}.`) : warning(`There was no "${name}". ${lookAgain(name, credentials)}`),
    ]);
  },
});

export default group("Keep the secrets that agents use", { add, show, list, delete: erase });

async function fetchCredentials(api: ApiClient, params: { workspace_id: string }) {
  return (await api.call("GET /v1/workspaces/{workspace_id}/credentials", { params })).credentials;
}

function showSkipped(session: Session, { name, hosts }: { name: string; hosts: string[] }): Promise<void> {
  return session.show({ name, status: "skipped", hosts, reason: "already_exists" }, () => [
    warning(`Skipped: ${name} already exists, and is unchanged. Pass \`--force\` to replace it.`),
  ]);
}

function lookAgain(typed: string, credentials: { name: string }[]): string {
  const names = credentials.map(({ name }) => name);
  return `${didYouMean(typed, names)}Run \`zombiectl credential list\`.`;
}
