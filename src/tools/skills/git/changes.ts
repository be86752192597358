import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { z } from "zod";
import { Problem } from "../../../errors/problem.ts";
import type { ToolContext } from "../../tool.ts";
import { sendForText } from "../client/client.ts";
import { path } from "../client/path.ts";
import { callGithub, GITHUB, inRepository, RAW, type Repository, type Schemas } from "../github/api.ts";

const PLAIN_FILE = "100644";
const FILE_MODES = [PLAIN_FILE, "100755"];

const filePath = z
  .string()
  .refine(
    (text) => text.split("/").every((segment) => !/^(\.{0,2}|\.git)$/i.test(segment)),
    "Give a path from the repository's root, such as src/app.ts",
  );

export const change = z.union([
  z.strictObject({ path: filePath, old_text: z.string().min(1), new_text: z.string() }),
  z.strictObject({ path: filePath, content: z.string() }),
  z.strictObject({ path: filePath, delete: z.literal(true) }),
]);

type Change = z.infer<typeof change>;
type Entry = Schemas["git-tree"]["tree"][number];

function refuse(message: string, hint: string): never {
  throw new Problem("UZ-TOOL-001", message, { hint });
}

/** Finds entries a folder at a time, since a whole tree can be too large to list. */
function entryFinder(context: ToolContext, where: Repository, root: string) {
  const folders = new Map<string, Entry[]>();
  return async (file: string): Promise<Entry | undefined> => {
    let entry: Entry | undefined = { path: "", type: "tree", mode: "040000", sha: root };
    for (const name of file.split("/")) {
      if (!entry) break;
      if (entry.type !== "tree")
        refuse(`${file} is inside something that is not a folder.`, "Choose another path.");
      const sha: string = entry.sha;
      if (!folders.has(sha)) {
        folders.set(
          sha,
          (await callGithub<Schemas["git-tree"]>(context, where, { path: path`/git/trees/${sha}` })).tree,
        );
      }
      entry = folders.get(sha)?.find((each) => each.path === name);
    }
    return entry;
  };
}

/** Redaction and decoding can alter what is read. Committing that would damage the file. */
async function readExactly(
  context: ToolContext,
  where: Repository,
  { path: name, sha }: Entry,
): Promise<string> {
  const text = await sendForText(
    GITHUB,
    context,
    inRepository(where, {
      path: path`/git/blobs/${sha}`,
      headers: RAW,
      keepFoundSecrets: true,
      keepBom: true,
    }),
  );
  const hash = createHash("sha1")
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest("hex");
  return hash === sha
    ? text
    : refuse(`${name} is not UTF-8 text, or holds a stored secret.`, "Leave this file to a person.");
}

function replaceOnce(
  text: string,
  { path, old_text, new_text }: Extract<Change, { old_text: string }>,
): string {
  const inFileEndings = (piece: string) => (text.includes("\r\n") ? piece.replace(/\r?\n/g, "\r\n") : piece);
  const pieces = text.split(inFileEndings(old_text));
  if (pieces.length !== 2) {
    refuse(
      `old_text occurs ${pieces.length - 1} times in ${path}.`,
      "Copy it exactly from the branch's file, with enough lines to make it unique.",
    );
  }
  return pieces.join(inFileEndings(new_text));
}

/** Turns changes into the entries of a new tree on top of `root`. Files keep their modes. */
export async function treeEntries(context: ToolContext, where: Repository, root: string, changes: Change[]) {
  const find = entryFinder(context, where, root);
  const entries = new Map<
    string,
    { path: string; mode: string; type: "blob"; content?: string; sha?: null }
  >();
  for (const change of changes) {
    const { path } = change;
    const existing = await find(path);
    if (existing && !FILE_MODES.includes(existing.mode)) {
      refuse(`${path} is a folder, a link or a submodule.`, "Change files only.");
    }
    const missing = () => refuse(`${path} does not exist on this branch.`, "List the files with git.read.");
    const entry = { path, mode: existing?.mode ?? PLAIN_FILE, type: "blob" } as const;
    if ("content" in change) {
      entries.set(path, { ...entry, content: change.content });
    } else if ("delete" in change) {
      entries.set(path, existing ? { ...entry, sha: null } : missing());
    } else {
      const text =
        entries.get(path)?.content ?? (existing ? await readExactly(context, where, existing) : missing());
      entries.set(path, { ...entry, content: replaceOnce(text, change) });
    }
  }
  return [...entries.values()];
}
