import { existsSync } from "node:fs";
import { join } from "node:path";
import type * as v from "valibot";
import { type Bundle, parseFiles, readFiles } from "../bundles/read.ts";
import { CliError } from "../frame/errors.ts";
import { belongingsSchema, FILES, type Manifest, manifestSchema, readJson } from "./format.ts";
import { checkHistory } from "./history.ts";

export type Belongings = v.InferOutput<typeof belongingsSchema>;

export interface Archive {
  manifest: Manifest;
  /** Without those that were killed. */
  agents: (Bundle & { folder: string; version: number; belongings: Belongings })[];
  shared: Belongings;
}

/** Reads and checks all of an export, so that a broken one changes nothing. */
export async function readArchive(folder: string): Promise<Archive> {
  if (!existsSync(join(folder, FILES.workspace))) {
    throw new CliError(
      "BAD_EXPORT",
      `"${folder}" has no ${FILES.workspace}, so it is not a finished export.`,
      {
        hint: "Name a folder that `zombiectl export` wrote. For one agent, use `zombiectl install --from`.",
        exitCode: 2,
      },
    );
  }
  const manifest = await readJson(folder, FILES.workspace, manifestSchema);
  const agents: Archive["agents"] = [];
  for (const { name } of manifest.agents.filter(({ status }) => status !== "killed")) {
    const own = join(folder, "agents", name);
    if (!existsSync(own)) {
      throw new CliError("BAD_EXPORT", `The export lists ${name}, but has no folder "${own}".`, {
        hint: `Put it back, or to leave that agent out, remove it from \`agents\` in ${FILES.workspace}.`,
        exitCode: 2,
      });
    }
    agents.push({
      folder: own,
      ...(await checkHistory(own)),
      ...(await parseFiles((await readFiles(own)).files, { wereInstalled: true })),
      belongings: await readJson(own, FILES.belongings, belongingsSchema),
    });
  }
  return { manifest, agents, shared: await readJson(folder, FILES.sharedMemory, belongingsSchema) };
}
