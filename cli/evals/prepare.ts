import { isMap, isScalar, parseDocument, visit } from "yaml";
import { split } from "../../src/bundle/frontmatter.ts";
import { type Bundle, parseFiles } from "../bundles/read.ts";
import type { Model } from "./models.ts";

/** The next 29 February. */
const FAR_OFF = "0 0 29 2 *";

/** The agent as it is, except that no schedule fires during the run, and that only the model under test answers. */
export function prepareAgent({ files }: Bundle, { isChosen }: Model): Promise<Bundle> {
  const { yaml = "", body } = split(files.trigger);
  const document = parseDocument(yaml, { schema: "failsafe", customTags: ["null"] });
  const dropped = isChosen ? ["model", "fallback"] : ["fallback"];
  visit(document, {
    Pair(_, pair, ancestors) {
      const key = isScalar(pair.key) ? String(pair.key.value).toLowerCase() : "";
      const depth = ancestors.filter(isMap).length;
      if (key === "schedule" && depth <= 3) pair.value = document.createNode(FAR_OFF);
      return depth <= 2 && dropped.includes(key) ? visit.REMOVE : undefined;
    },
  });
  const trigger = `---\n${document.toString({ lineWidth: 0 })}---\n${body}`;
  const isChanged = /\b(schedule|model|fallback)["']?\s*:/i.test(yaml);
  // Where nothing changes, errors keep naming the lines of the file as it was written.
  return parseFiles(isChanged ? { ...files, trigger } : files, { wereInstalled: true });
}
