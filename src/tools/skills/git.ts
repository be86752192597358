import { z } from "zod";
import { Problem } from "../../errors/problem.ts";
import { defineTool, type Skill, type ToolContext } from "../tool.ts";
import { sendForText } from "./client/client.ts";
import { path } from "./client/path.ts";
import { orUnknown } from "./client/reconcile.ts";
import { change, treeEntries } from "./git/changes.ts";
import {
  callGithub,
  defaultBranch,
  GITHUB,
  inRepository,
  type Repository,
  repository,
  type Schemas,
} from "./github/api.ts";
import { fileArguments, readPath } from "./github/code.ts";

const MAX_PATHS = 2_000;
/** Git's own rules, less the spellings that could stand for another branch. */
const BRANCH_NAME = /^(?!refs\/|heads\/|HEAD$|\/|.*(\.\.|\/\/|\/$))[^\s~^:?*[\\]+$/;

interface Branch extends Repository {
  branch: string;
}

const branchName = z.string().regex(BRANCH_NAME, "Give a plain branch name, such as fix/login").max(200);

/** Resolves with the default branch's name, which is then known not to be the one to write to. */
async function refuseDefaultBranch(context: ToolContext, args: Branch): Promise<string> {
  const name = await defaultBranch(context, args);
  if (name.toLowerCase() !== args.branch.toLowerCase()) return name;
  throw new Problem("UZ-TOOL-001", `${name} is the default branch, which an agent never writes to.`, {
    hint: "Make a branch with git.branch, commit to it, and open a pull request.",
  });
}

async function tipOf(context: ToolContext, args: Branch): Promise<string> {
  const call = { path: path`/git/ref/heads/${args.branch.split("/")}` };
  return (await callGithub<Schemas["git-ref"]>(context, args, call)).object.sha;
}

async function tipCommitOf(context: ToolContext, args: Branch): Promise<Schemas["git-commit"]> {
  return callGithub(context, args, { path: path`/git/commits/${await tipOf(context, args)}` });
}

/** The commit that a new branch starts at. */
async function startOf(context: ToolContext, args: Branch & { from?: string }): Promise<string> {
  const fallback = await refuseDefaultBranch(context, args);
  const call = {
    path: path`/commits/${args.from ?? fallback}`,
    headers: { accept: "application/vnd.github.sha" },
  };
  return sendForText(GITHUB, context, inRepository(args, call));
}

const trailerOf = ({ agent, callId }: ToolContext): string => `Zombie-Edge: ${agent.id}:${callId}`;

const read = defineTool({
  name: "git.read",
  description: "Read a file or list a folder. Without `path`, list every file of the repository.",
  parameters: fileArguments,
  effect: "read",
  async run(args, context) {
    if (args.path) return readPath(args, context);
    const { tree, truncated } = await callGithub<Schemas["git-tree"]>(context, args, {
      path: path`/git/trees/${args.ref ?? (await defaultBranch(context, args))}`,
      query: { recursive: 1 },
    });
    const files = tree.filter(({ type }) => type === "blob").map((entry) => entry.path);
    return { files: files.slice(0, MAX_PATHS), truncated: truncated || files.length > MAX_PATHS };
  },
});

const branch = defineTool({
  name: "git.branch",
  description: "Create a branch. An existing one is never moved.",
  parameters: z.strictObject({
    ...repository,
    branch: branchName,
    from: z.string().min(1).optional().describe("A commit, branch or tag; else the default branch"),
  }),
  effect: "write",
  async run(args, context) {
    const sha = await startOf(context, args);
    await callGithub(context, args, {
      method: "POST",
      path: "/git/refs",
      json: { ref: `refs/heads/${args.branch}`, sha },
    });
    return { branch: args.branch, sha };
  },
  async reconcile(args, context) {
    const sha = await orUnknown(tipOf(context, args));
    // At any other commit, it is someone else's branch of the same name.
    if (sha && sha === (await orUnknown(startOf(context, args)))) return { branch: args.branch, sha };
  },
});

const commit = defineTool({
  name: "git.commit",
  description:
    "Commit to a branch other than the default one. Each change replaces `old_text`, which must occur once, writes a whole file's `content`, or deletes a file.",
  parameters: z.strictObject({
    ...repository,
    branch: branchName,
    message: z.string().trim().min(1),
    files: z.array(change).min(1).max(50),
  }),
  effect: "write",
  outgoingText: (args) => [args.message],
  async run(args, context) {
    await refuseDefaultBranch(context, args);
    const parent = await tipCommitOf(context, args);
    // Nobody sees a tree or a commit until the branch moves to it.
    const create = (path: string, json: object) =>
      callGithub<Schemas["git-commit"]>(context, args, { method: "POST", harmless: true, path, json });

    const entries = await treeEntries(context, args, parent.tree.sha, args.files);
    // Without base_tree, the commit would delete every other file.
    const tree = await create("/git/trees", { base_tree: parent.tree.sha, tree: entries });
    const message = `${args.message}\n\n${trailerOf(context)}`;
    const { sha, html_url } = await create("/git/commits", {
      message,
      tree: tree.sha,
      parents: [parent.sha],
    });
    await callGithub(context, args, {
      method: "PATCH",
      path: path`/git/refs/heads/${args.branch.split("/")}`,
      json: { sha, force: false },
    });
    return { branch: args.branch, sha, html_url };
  },
  async reconcile(args, context) {
    const tip = await orUnknown(tipCommitOf(context, args));
    if (tip?.message.includes(trailerOf(context)))
      return { branch: args.branch, sha: tip.sha, html_url: tip.html_url };
  },
});

export const git: Skill = {
  name: "git",
  service: GITHUB.name,
  hosts: GITHUB.hosts,
  operations: [read, branch, commit],
};
