import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { BundleFiles } from "../../src/bundle/config.ts";

export const FILE_NAMES = { trigger: "TRIGGER.md", skill: "SKILL.md" } as const;

/** A bundle's files as the API names them. */
interface Markdown {
  trigger_markdown: string;
  source_markdown: string;
}

export function isBundleFile(name: string): boolean {
  return /^(skill|trigger)\.md$/i.test(name);
}

export function bodyOf({ files }: { files: BundleFiles }): Markdown {
  return { trigger_markdown: files.trigger, source_markdown: files.skill };
}

export function filesOf({ trigger_markdown, source_markdown }: Markdown): BundleFiles {
  return { trigger: trigger_markdown, skill: source_markdown };
}

export function writeBundle(folder: string, { trigger_markdown, source_markdown }: Markdown): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, FILE_NAMES.skill), source_markdown);
  writeFileSync(join(folder, FILE_NAMES.trigger), trigger_markdown);
}
