import { stateChange } from "./state-change.ts";

export default stateChange({
  verb: "kill",
  to: "killed",
  summary: "End an agent for good, keeping its history",
  details: "A run in flight is aborted. A killed agent cannot be resumed; use `stop` for a break.",
  nextStep: (name) => `\`zombiectl delete ${name}\` erases its history and frees its name.`,
});
