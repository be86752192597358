import { InvalidArgumentError } from "commander";
import { kinds } from "../../src/firewall/kinds/index.ts";
import { usersOf } from "../../src/wording/credentials.ts";
import { fetchCredentials } from "../client/credentials.ts";
import { command, group } from "../frame/command.ts";
import { CliError } from "../frame/errors.ts";
import type { Session } from "../frame/session.ts";
import { yesFlag } from "../frame/values.ts";
import { didYouMean } from "../input/pick.ts";
import { confirm } from "../input/prompts.ts";
import { localTime, oneLine } from "../output/format.ts";
import { done, warning } from "../output/print.ts";
import { fields, table } from "../output/table.ts";
import { bold, withCommands } from "../output/text.ts";
import { misspellingWarnings, storedLines } from "../views/credential.ts";
import { retriableLines } from "../views/retries.ts";
import { connect } from "./credential-connect.ts";
import { test } from "./credential-test.ts";

const name = { description: "the credential's name", completes: "credentials" } as const;

function parseField(text: string): [name: string, value: string] {
  const [, field, value] = /^([\w-]+)=(.+)$/s.exec(text) ?? [];
  if (field && value) return [field, value];
  throw new InvalidArgumentError("Give a name and a value, such as region=eu-west-1.");
}

const add = command({
  summary: "Seal a secret in the workspace's vault, or change some of its fields",
  details:
    "The data is a JSON object of at most 4 KiB, or the key file of a Google service account. Without --data, a terminal asks for each field and hides what " +
    "you type. A name that exists is skipped. --force changes the fields that you give, and keeps the others. " +
    "To send a secret to a new host, give that secret again.",
  arguments: { name },
  flags: {
    data: { value: "@-|@file", description: "read the JSON from stdin, or from a file", completes: "paths" },
    host: {
      value: "host",
      description: "a host that the secret may be sent to",
      repeatable: true,
    },
    kind: {
      value: "kind",
      description: "how it signs in, if not with a plain token",
      choices: kinds.map((kind) => kind.name),
    },
    field: {
      value: "name=value",
      description: "a field that is no secret",
      parse: parseField,
      repeatable: true,
    },
    privateKey: { value: "file", description: "read private_key from a PEM file", completes: "paths" },
    kubeconfig: { value: "file", description: "read a cluster's address and token", completes: "paths" },
    context: { value: "name", description: "of the kubeconfig (default: its current one)" },
    anonymous: { description: "store only --host, for a service that needs no token" },
    force: { description: "change it if it exists, as when rotating" },
    remove: { value: "field", description: "erase a stored field", repeatable: true },
    replace: { description: "erase every stored field that you do not give" },
  },
  examples: [
    "zombiectl credential add github",
    "zombiectl credential add github --data=@- --force < new-token.json",
    "zombiectl credential add github --remove webhook_secret",
    "zombiectl credential add status-page --host api.example.com --data=@key.json",
    "zombiectl credential add aws --kind aws",
    "zombiectl credential add github --kind github_app --private-key app.pem --field app_id=1 --field installation_id=2",
    "zombiectl credential add kubernetes --kubeconfig ~/.kube/config --context prod --host k8s.internal",
    "zombiectl credential add prometheus --host prometheus.internal --anonymous",
  ],
  async run({ name, force, ...sources }, session) {
    const { data, remove, replace = false } = sources;
    const params = await session.workspace();
    const overwrite = force || replace || remove.length > 0;
    const others = await fetchCredentials(session.api, params);
    const old = others.find((each) => each.name === name);
    // Nobody should type a secret in only to hear that it was skipped.
    if (old && !overwrite && data === undefined && process.stdin.isTTY) return showSkipped(session, old);
    const { collectFields } = await import("../credentials/collect.ts");
    const given = await collectFields(session, sources, old?.fields ?? []);
    // A path or a password of the cluster that was stored before must not apply to this one.
    const isWhole = sources.kubeconfig !== undefined;
    const body = { name, data: given, overwrite, remove, replace: replace || isWhole };
    const stored = await session.api.call("POST /v1/workspaces/{workspace_id}/credentials", { params, body });
    if (stored.status === "skipped") return showSkipped(session, stored);
    await session.show(stored, async () => [
      ...storedLines(stored),
      ...misspellingWarnings(stored, others),
      ...(await retriableLines(session, { change: "credential" })),
    ]);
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
        "used by": (credential) => oneLine(usersOf(credential) || "nothing", 60),
        created: ({ created_at }) => localTime(created_at),
      }),
    );
  },
});

const show = command({
  summary: "Show a credential's fields, hosts, users and dates, never its values",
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
        "Used by": usersOf(found) || "nothing",
        Created: localTime(found.created_at),
        Rotated: found.updated_at > found.created_at ? localTime(found.updated_at) : "never",
      }),
    );
  },
});

const erase = command({
  summary: "Erase a credential",
  details: "It names the agents that use it, and a terminal asks first. They fail until it is stored again.",
  arguments: { name },
  flags: { yes: yesFlag },
  examples: ["zombiectl credential delete github"],
  async run({ name, yes }, session) {
    const workspace = await session.workspace();
    const credentials = await fetchCredentials(session.api, workspace);
    const found = credentials.find((credential) => credential.name === name);
    const users = found && usersOf(found);
    if (users && !yes) await confirm(session, `${name} is used by ${users}. Delete it?`);
    const params = { ...workspace, name };
    await session.api.call("DELETE /v1/workspaces/{workspace_id}/credentials/{name}", { params });
    await session.show(
      { status: "deleted", name, existed: found !== undefined, used_by: found?.used_by ?? [] },
      () => [
        found ? done(`Deleted ${name}.`) : warning(`There was no "${name}". ${lookAgain(name, credentials)}`),
        !!users &&
          warning(`It was used by ${users}. Store it again with \`zombiectl credential add ${name}\`.`),
      ],
    );
  },
});

export default group("Keep the secrets that agents use", { add, connect, test, show, list, delete: erase });

function showSkipped(session: Session, { name, hosts }: { name: string; hosts: string[] }): Promise<void> {
  return session.show({ name, status: "skipped", hosts, reason: "already_exists" }, () => [
    warning(`Skipped: ${name} already exists, and is unchanged. Pass \`--force\` to change it.`),
  ]);
}

function lookAgain(typed: string, credentials: { name: string }[]): string {
  const names = credentials.map(({ name }) => name);
  return `${didYouMean(typed, names)}Run \`zombiectl credential list\`.`;
}
