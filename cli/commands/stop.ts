import { stateChange } from "./state-change.ts";

export default stateChange({
  verb: "stop",
  to: "stopped",
  summary: "Stop an agent until it is resumed",
  details: "A run in flight finishes. Events already accepted wait; new deliveries are refused.",
  nextStep: (name) => `\`zombiectl resume ${name}\` starts it again.`,
});
