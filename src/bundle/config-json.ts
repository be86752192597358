import { stringify } from "yaml";
import { Problem } from "../errors/problem.ts";
import { MAX_FILE_BYTES, readFile, split } from "./frontmatter.ts";
import { agentName } from "./values.ts";

/**
 * TRIGGER.md with `configJson`, in either layout, in place of its frontmatter. The body stays, and so
 * does the name unless the JSON gives one. The result still has to pass `parseBundle`.
 */
export function withConfigJson(triggerMarkdown: string, configJson: string): string {
  const old = readFile("TRIGGER.md", triggerMarkdown, { errors: [], warnings: [] });
  const name = old?.root.pairs().get("name")?.read(agentName());
  try {
    if (configJson.length > MAX_FILE_BYTES) throw new Error("it is larger than 64 KiB");
    const config: unknown = JSON.parse(configJson);
    if (typeof config !== "object" || !config || Array.isArray(config))
      throw new Error("it is not an object");
    return `---\n${stringify({ name, ...config }, { lineWidth: 0 })}---\n${split(triggerMarkdown).body ?? ""}`;
  } catch (cause) {
    throw new Problem("UZ-ZMB-008", `config_json cannot be read: ${(cause as Error).message}.`, {
      hint: "Send the frontmatter of TRIGGER.md as a JSON object inside a string.",
    });
  }
}
