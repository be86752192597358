import { readAbilities } from "./abilities.ts";
import { readAssurances } from "./assurances.ts";
import { callsOf, readLimits } from "./calls.ts";
import { readChain } from "./chain.ts";
import type { AgentConfig, BundleFiles } from "./config.ts";
import { type Diagnostic, type Findings, forReport, rejection } from "./diagnostics.ts";
import { readFile } from "./frontmatter.ts";
import { readGates } from "./gates.ts";
import { warnOfUnallowedReads } from "./gather.ts";
import { readIncidents } from "./incidents.ts";
import { reportKeysInBody } from "./keys-in-body.ts";
import { readLayout } from "./layout.ts";
import type { Catalog, ParseContext, ParseOptions, WorkspaceFacts } from "./parse-context.ts";
import { checkRunbooks } from "./runbooks.ts";
import { readSettings } from "./settings.ts";
import { readSkillFile, warnOfLackingCalls } from "./skill-file.ts";
import { readTriggers } from "./triggers.ts";

/**
 * Turns SKILL.md and TRIGGER.md into an agent's config. With `workspace`, it also checks credentials and chains.
 * Throws UZ-ZMB-008, or UZ-ZMB-011 when the names differ, with every error in `extra.errors`.
 */
export function parseBundle(
  files: BundleFiles,
  catalog: Catalog,
  workspace?: WorkspaceFacts,
  options: ParseOptions = {},
): { config: AgentConfig; warnings: Diagnostic[] } {
  const findings: Findings = { errors: [], warnings: [] };
  const { name, instructions } = readSkillFile(files.skill, findings);
  const config = readTriggerFile(files.trigger, findings, { catalog, workspace, ...options });
  checkRunbooks(files, findings);

  if (name && config?.name && name.value !== config.name) {
    const message = `The name is "${name.value}" here, but "${config.name}" in TRIGGER.md.`;
    name.entry.error(message, "Give both files the same name.");
    throw rejection("UZ-ZMB-011", findings.errors);
  }
  if (!config || findings.errors.length > 0) throw rejection("UZ-ZMB-008", findings.errors);
  warnOfLackingCalls(files.skill, config, catalog, findings);
  const { runbooks } = files;
  return {
    config: { ...config, instructions, ...(runbooks && { runbooks }) },
    warnings: forReport(findings.warnings),
  };
}

/** Where `findings` has gained errors, the result is incomplete. */
function readTriggerFile(
  markdown: string,
  findings: Findings,
  context: ParseContext,
): Omit<AgentConfig, "instructions"> | undefined {
  const file = readFile("TRIGGER.md", markdown, findings);
  if (!file) return undefined;
  const { root, body, bodyLine } = file;
  if (root.isEmpty) {
    const hint =
      "Start the file with a line of ---, then name, triggers and budget, then another line of ---.";
    return root.error("The frontmatter is missing or empty.", hint);
  }
  reportKeysInBody(root, body, bodyLine, context.wereInstalled);

  const keys = readLayout(root);
  const name = keys.name.value ?? "";
  const abilities = readAbilities(keys, context);
  const incidents = readIncidents(keys, context);
  const calls = callsOf({ ...abilities, incidents }, context.catalog);
  const declared = readTriggers(keys, calls, context);
  for (const { trigger, entry } of declared)
    if (trigger.type !== "api") warnOfUnallowedReads(trigger, entry, abilities.allowedHosts);
  const triggers = declared.map(({ trigger }) => trigger);
  return {
    name,
    description: body.trim(),
    triggers,
    ...(incidents && { incidents }),
    ...abilities,
    ...readSettings(keys, context.workspace),
    gates: readGates(keys, calls, triggers, incidents?.slack),
    limits: readLimits(keys, calls),
    ...readAssurances(keys, calls, context),
    chain: readChain(keys, name, context.workspace),
    authoredTriggers: findings.errors.length > 0 ? [] : declared.map(({ entry }) => entry.authored()),
    lines: Object.fromEntries(root.source.lines),
  };
}
