import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { runOf } from "../../src/client/stages.ts";
import { isBundleFile, writeBundle } from "../bundles/files.ts";
import { bundleFolder, readTriggerText } from "../bundles/read.ts";
import { fetchAgent } from "../client/agents.ts";
import { fetchStages, resolveEvent } from "../client/events.ts";
import { command } from "../frame/command.ts";
import { CliError, usageError } from "../frame/errors.ts";
import { agentArgument, eventArgument } from "../frame/values.ts";
import { REQUEST_MEBIBYTES } from "../input/read-text.ts";
import { shellWord } from "../output/format.ts";
import { done, next, warning } from "../output/print.ts";
import { bold } from "../output/text.ts";
import { findAgentFolders } from "../project/find.ts";
import { findProjectFile } from "../project/project-file.ts";

export default command({
  summary: "Save an event as a test case, under the agent's tests/",
  details:
    "The case holds the payload, the model's replies, the tools' results and expectations to edit, with every " +
    "stored secret redacted. A folder that lacks the agent's two files gets the installed ones.",
  arguments: { agent: agentArgument, event: eventArgument },
  flags: {
    dir: {
      value: "path",
      description: "the agent's folder (default: the current one, its own in a project, or its name)",
      completes: "paths",
    },
    name: { value: "name", description: "the case's name (default: from the event's name and id)" },
    force: { description: "replace a case of that name" },
  },
  examples: [
    "zombiectl record platform-ops last",
    "zombiectl record platform-ops last --dir agents/ops --name bad-migration",
  ],
  async run({ agent, event, dir, name, force }, session) {
    if (name !== undefined && !/^[\p{L}\p{N}][\p{L}\p{N}_. -]{0,99}$/u.test(name))
      throw usageError(`"${name}" is no name for a file.`, "Use letters, digits and hyphens.");
    const { api } = session;
    const params = await session.agent(agent);
    const event_id = await resolveEvent(api, params, event);
    const [detail, recorded, stages, { formatCase }, { casesFolder }] = await Promise.all([
      fetchAgent(api, params),
      api.call("GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events/{event_id}/recording", {
        params: { ...params, event_id },
      }),
      fetchStages(api, params, event_id),
      import("../cases/format.ts"),
      import("../cases/read.ts"),
    ]);
    const run = runOf(stages);
    const text = formatCase(
      recorded,
      run,
      `Event ${event_id} of ${detail.name}${run.version ? ` v${run.version}` : ""}.`,
    );
    if (Buffer.byteLength(text) > REQUEST_MEBIBYTES * 2 ** 20) {
      const hint = `Try edited files on it with \`zombiectl replay ${agent} ${event_id} --from <dir>\`.`;
      throw new CliError("TOO_LARGE", `This event would make a case of over ${REQUEST_MEBIBYTES} MiB.`, {
        hint,
      });
    }

    const folder = dir ?? (await folderOf(detail.name));
    const wroteBundle = !hasBundle(folder);
    if (wroteBundle) writeBundle(folder, detail);
    const about = (recorded.event.name ?? recorded.event.type).replace(/[\W_]+/g, "-").slice(0, 40);
    const file = join(
      casesFolder(bundleFolder(folder), "tests"),
      `${name?.replace(/\.ya?ml$/i, "") ?? `${about}-${event_id.slice(-4)}`}.yaml`,
    );
    if (existsSync(file) && !force) {
      throw new CliError("ALREADY_EXISTS", `${file} already exists, so nothing was written.`, {
        hint: "Choose another with --name, or replace it with --force.",
      });
    }
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    await session.show({ status: "recorded", event_id, path: file, wrote_bundle: wroteBundle }, () => [
      wroteBundle && done("Wrote the installed SKILL.md and TRIGGER.md to ", bold(folder)),
      done("Recorded ", bold(file)),
      warning("Stored secrets are redacted. Read it for other private data before you commit it."),
      next(`edit its \`expect\`, then run \`zombiectl test ${shellWord(folder)}\`.`),
    ]);
  },
});

/** The name that a folder's TRIGGER.md gives. It is read alone, since the rest may be broken or need variables. */
async function agentIn(folder: string): Promise<string | undefined> {
  const { readFile } = await import("../../src/bundle/frontmatter.ts");
  const trigger = await readTriggerText(folder).catch(() => "");
  const name = readFile("TRIGGER.md", trigger, { errors: [], warnings: [] })
    ?.root.pairs()
    .get("name")
    ?.data();
  return typeof name === "string" ? name.toLowerCase() : undefined;
}

/** Where TRIGGER.md gives no name, the current folder counts as the agent's, and so does a folder named after it. */
async function folderOf(name: string): Promise<string> {
  if (hasBundle(".") && ((await agentIn(".")) ?? name) === name) return ".";
  const project = findProjectFile(".");
  for (const folder of project ? findAgentFolders(dirname(project)) : []) {
    if (((await agentIn(folder)) ?? basename(folder)) === name) return folder;
  }
  return name;
}

function hasBundle(path: string): boolean {
  return existsSync(path) && readdirSync(bundleFolder(path)).some(isBundleFile);
}
