import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AgentConfig, BundleFiles } from "../../src/bundle/config.ts";
import type { ParseOptions } from "../../src/bundle/parse-context.ts";
import { withRunbooks } from "../../src/bundle/with-runbooks.ts";
import { CliError, type LineIssue } from "../frame/errors.ts";
import { readText } from "../input/read-text.ts";
import { FILE_NAMES } from "./files.ts";
import { readRunbooks } from "./runbooks.ts";

export interface Bundle {
  files: BundleFiles;
  config: AgentConfig;
  warnings: LineIssue[];
}

/** A bundle's folder, given that folder or a file in it. */
export function bundleFolder(path: string): string {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw noBundle(`There is no folder "${path}".`);
  return found.isDirectory() ? path : dirname(path);
}

/** Reads and checks the bundle in a folder, with its project's variables for the environment `env`. */
export async function readBundle(path: string, env?: string): Promise<Bundle> {
  const folder = bundleFolder(path);
  const { files: written, warnings } = await readFiles(folder);
  const [{ environmentOf, readProject }, { fillVariables }, { rejection }] = await Promise.all([
    import("../project/project.ts"),
    import("../project/variables.ts"),
    import("../../src/bundle/diagnostics.ts"),
  ]);
  const project = await readProject(folder);
  const environment = env === undefined ? undefined : environmentOf(project, env);
  const { files, errors } = fillVariables(written, { project, environment });
  if (errors.length > 0) throw rejection("UZ-ZMB-008", errors);
  const bundle = await parseFiles(files);
  return { ...bundle, warnings: [...bundle.warnings, ...warnings] };
}

export async function readTriggerText(folder: string): Promise<string> {
  return readText(locate(folder, FILE_NAMES.trigger));
}

/** A bundle's files as they are written. The warnings name those that were left out. */
export async function readFiles(folder: string): Promise<Pick<Bundle, "files" | "warnings">> {
  const files = {
    trigger: await readTriggerText(folder),
    skill: await readText(locate(folder, FILE_NAMES.skill)),
  };
  const { runbooks, warnings } = await readRunbooks(folder);
  return { files: withRunbooks(files, runbooks), warnings };
}

export async function parseFiles(files: BundleFiles, options?: ParseOptions): Promise<Bundle> {
  const [{ parseBundle }, { catalog }] = await Promise.all([
    import("../../src/bundle/parse.ts"),
    import("../../src/catalog.ts"),
  ]);
  return { files, ...parseBundle(files, catalog, undefined, options) };
}

/** Letter case is ignored, so that a folder which works on macOS works on Linux too. */
function locate(folder: string, name: string): string {
  const matches = readdirSync(folder).filter((entry) => entry.toLowerCase() === name.toLowerCase());
  if (matches.length > 1) throw noBundle(`"${folder}" has both ${matches.join(" and ")}.`);
  if (matches[0] === undefined) throw noBundle(`There is no ${name} in "${folder}".`);
  return join(folder, matches[0]);
}

function noBundle(message: string): CliError {
  const hint = "Name a folder with one SKILL.md and one TRIGGER.md, or make one with `zombiectl init`.";
  return new CliError("NO_BUNDLE", message, { hint, exitCode: 2 });
}
