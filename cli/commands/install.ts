import { scaffold } from "../bundles/templates.ts";
import { installBundle } from "../bundles/upload.ts";
import { command } from "../frame/command.ts";
import { usageError } from "../frame/errors.ts";
import { fromFlag, templateArgument } from "../frame/values.ts";

export default command({
  summary: "Install an agent from a folder, or update the one of that name",
  details:
    "An update keeps the agent's id, URLs, history, spend and state, and applies from the next event. " +
    "A rejected bundle exits 2. With a template instead of --from, it writes that sample for you to edit.",
  arguments: { template: templateArgument },
  flags: { from: fromFlag },
  examples: ["zombiectl install --from ./platform-ops", "zombiectl install lead-collector"],
  async run({ template, from }, session) {
    if (from !== undefined && template === undefined) return installBundle(session, from);
    if (template !== undefined && from === undefined) return scaffold(session, template);
    throw usageError(
      "Give either --from or a template.",
      "Run `zombiectl install --from <path>`, or `zombiectl init` to start from a sample.",
    );
  },
});
