import { z } from "zod";
import { readText } from "../../../firewall/answer.ts";
import { defineTool, type ToolContext } from "../../tool.ts";
import { path } from "../client/path.ts";
import { RAW, repository, type Schemas, streamGithub } from "./api.ts";

/** GitHub lists no more of a folder than this. */
const MAX_ENTRIES = 1000;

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
    return context.results.keep(response.body);
  }
  const listing: Schemas["content-directory"] | Schemas["content-submodule"] = JSON.parse(
    await readText(response),
  );
  const entries = [listing].flat().map(({ path, type, size }) => ({ path, type, size }));
  const left_out = `GitHub lists only the first ${MAX_ENTRIES} entries of a folder. Ask for another by its path.`;
  return { entries, ...(entries.length >= MAX_ENTRIES && { left_out }) };
}

export const files = defineTool({
  name: "github.files",
  description: "Read a file, or list a folder.",
  parameters: fileArguments,
  effect: "read",
  run: readPath,
});
