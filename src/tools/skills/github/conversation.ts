import { z } from "zod";
import { defineTool, type ToolContext } from "../../tool.ts";
import type { Call } from "../client/client.ts";
import { path } from "../client/path.ts";
import { lookBackTo, orUnknown } from "../client/reconcile.ts";
import { callGithub, defaultBranch, type Repository, repository } from "./api.ts";

const title = z.string().min(1).max(256);
// GitHub takes 65,536 characters, and the marker needs some.
const body = z.string().max(65_000).describe("Markdown");

interface Written {
  id: number;
  number?: number;
  html_url: string;
  body?: string | null;
}

/** Hidden on the page. It lets a lost write be found, and keeps its webhook from waking its author. */
const markerOf = ({ agent, callId }: ToolContext): string => `<!-- zombie-edge:${agent.id}:${callId} -->`;

const trim = ({ id, number, html_url }: Written) => (number ? { number, html_url } : { id, html_url });

async function write(context: ToolContext, path: string, args: Repository & { body?: string }) {
  const { owner, repo, body = "", ...fields } = args;
  // A marker quoted from elsewhere would hide this write from the agent that it names.
  const marked = `${body.replaceAll("<!-- zombie-edge:", "<!-- quoted:")}\n\n${markerOf(context)}`;
  const json = { ...fields, body: marked };
  return trim(await callGithub<Written>(context, { owner, repo }, { method: "POST", path, json }));
}

async function findWritten(context: ToolContext, where: Repository, path: string, query: Call["query"]) {
  const call = { path, query: { ...query, per_page: 100 } };
  const recent = await orUnknown(callGithub<Written[]>(context, where, call));
  const found = recent?.find(({ body }) => body?.includes(markerOf(context)));
  return found && trim(found);
}

const since = ({ startedAt }: ToolContext): string =>
  lookBackTo(startedAt).toISOString().replace(/\.\d+/, "");

export const comment = defineTool({
  name: "github.comment",
  description: "Comment on an issue or a pull request.",
  parameters: z.strictObject({ ...repository, issue_number: z.int().positive(), body: body.min(1) }),
  effect: "write",
  outgoingText: (args) => [args.body],
  run: ({ issue_number, ...args }, context) => write(context, path`/issues/${issue_number}/comments`, args),
  reconcile: (args, context) =>
    findWritten(context, args, path`/issues/${args.issue_number}/comments`, { since: since(context) }),
});

export const issue = defineTool({
  name: "github.issue",
  description: "Open an issue.",
  parameters: z.strictObject({
    ...repository,
    title,
    body: body.optional(),
    labels: z.array(z.string()).optional(),
  }),
  effect: "write",
  outgoingText: (args) => [args.title, args.body ?? ""],
  run: (args, context) => write(context, "/issues", args),
  reconcile: (args, context) =>
    findWritten(context, args, "/issues", { state: "all", since: since(context) }),
});

export const openPr = defineTool({
  name: "github.open_pr",
  description: "Open a pull request from the branch `head` into `base`, or else into the default branch.",
  parameters: z.strictObject({
    ...repository,
    title,
    head: z.string().min(1),
    base: z.string().min(1).optional(),
    body: body.optional(),
    draft: z.boolean().optional(),
  }),
  effect: "write",
  outgoingText: (args) => [args.title, args.body ?? ""],
  async run(args, context) {
    const pull = { ...args, base: args.base ?? (await defaultBranch(context, args)) };
    return write(context, "/pulls", pull);
  },
  reconcile(args, context) {
    const head = args.head.includes(":") ? args.head : `${args.owner}:${args.head}`;
    return findWritten(context, args, "/pulls", { state: "all", head });
  },
});
