import { type Findings, quote } from "./diagnostics.ts";
import type { Located } from "./entry.ts";
import { readFile } from "./frontmatter.ts";
import { DESCRIPTIVE_KEYS, isRuntimeKey } from "./layout.ts";
import { agentName, matching, text } from "./values.ts";

/** Reads SKILL.md, whose frontmatter is optional. */
export function readSkillFile(
  markdown: string,
  findings: Findings,
): { instructions: string; name?: Located } {
  const file = readFile("SKILL.md", markdown, findings);
  if (!file) return { instructions: "" };

  const keys = file.root.fields(["name", "model", ...DESCRIPTIVE_KEYS], {
    explain(key, entry) {
      const isMisplaced = isRuntimeKey(key) || key === "x-usezombie" || key === "allowed-tools";
      if (isMisplaced)
        entry.error(`${quote(key)} has no effect in SKILL.md.`, "Set what the agent may do in TRIGGER.md.");
      return isMisplaced;
    },
  });
  keys.version.read(matching(/^\d+\.\d+\.\d+$/, "three numbers", "Write a version such as 1.0.0."));
  if (!keys.model.isEmpty && keys.model.read(text(256))) {
    keys.model.warn("model in SKILL.md does not choose the model.", "Set `model` in TRIGGER.md.");
  }

  const instructions = file.body.trim();
  if (!instructions)
    file.root.error("There are no instructions.", "Say who the agent is and what it should do.");
  const name = keys.name.read(agentName());
  return { instructions, name: name ? { value: name, entry: keys.name } : undefined };
}
