import { installBundle } from "../bundles/upload.ts";
import { command } from "../frame/command.ts";

export default command({
  summary: "Install or update the agent in the current folder",
  examples: ["cd platform-ops && zombiectl up"],
  run: (_, session) => installBundle(session, "."),
});
