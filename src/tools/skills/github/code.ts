import { z } from "zod";
import { clip } from "../../../text/clip.ts";
import { defineTool, type ToolContext } from "../../tool.ts";
import { path } from "../client/path.ts";
import { callGithub, RAW, repository, type Schemas, streamGithub } from "./api.ts";

const MAX_COMMITS = 30;
const PATCH_LENGTH = 3_000;
const ALL_PATCHES_LENGTH = 12_000;

export const compare = defineTool({
  name: "github.compare",
  description: "List the commits and changed files from `base` to `head`, with the start of each patch.",
  parameters: z.strictObject({
    ...repository,
    base: z.string().min(1).describe("A commit, branch or tag"),
    head: z.string().min(1),
    path: z.string().optional().describe("Only the files under this path, with their whole patches"),
  }),
  effect: "read",
  async run(args, context) {
    const {
      status,
      total_commits,
      html_url,
      commits,
      files = [],
    } = await callGithub<Schemas["commit-comparison"]>(context, args, {
      path: path`/compare/${`${args.base}...${args.head}`.split("/")}`,
    });
    let room = ALL_PATCHES_LENGTH;
    const shorten = (patch: string) => {
      if (room <= 0) return "(left out: ask for this path)";
      room -= Math.min(patch.length, PATCH_LENGTH);
      return clip(patch, PATCH_LENGTH);
    };
    return {
      status,
      total_commits,
      html_url,
      commits: commits.slice(-MAX_COMMITS).map(({ sha, commit, author }) => ({
        sha,
        message: clip(commit.message, 300),
        author: author?.login ?? commit.author?.name,
        date: commit.author?.date,
      })),
      files: files
        .filter(({ filename }) => filename.startsWith(args.path ?? ""))
        .map(({ filename, status, additions, deletions, patch }) => ({
          ...{ filename, status, additions, deletions },
          patch: patch && !args.path ? shorten(patch) : patch,
        })),
    };
  },
});

export const fileArguments = z.strictObject({
  ...repository,
  path: z.string().optional().describe("From the repository's root"),
  ref: z.string().optional().describe("A commit, branch or tag; else the default branch"),
});

/** A file's text, or a folder's entries. */
export async function readPath(args: z.infer<typeof fileArguments>, context: ToolContext) {
  const segments = (args.path ?? "").split("/").filter((segment) => segment && segment !== ".");
  // Raw, because the usual base64 stops at 1 MB.
  const call = { path: path`/contents/${segments}`, query: { ref: args.ref }, headers: RAW };
  const response = await streamGithub(context, args, call);
  if (!response.headers.get("content-type")?.startsWith("application/json")) {
    return context.results.keep(response.body ?? "");
  }
  const listing: Schemas["content-directory"] | Schemas["content-submodule"] = await response.json();
  return { entries: [listing].flat().map(({ path, type, size }) => ({ path, type, size })) };
}

export const files = defineTool({
  name: "github.files",
  description: "Read a file, or list a folder.",
  parameters: fileArguments,
  effect: "read",
  run: readPath,
});
