import { command } from "../frame/command.ts";

export default command({
  summary: "Watch an agent diagnose a failed deploy",
  details:
    "It runs on a throw-away platform and needs no account. GitHub and Slack are local stand-ins, " +
    "and the model is scripted unless you pass --live.",
  flags: { live: { description: "use the model key in your environment" } },
  examples: ["zombiectl demo", "ANTHROPIC_API_KEY=sk-ant-... zombiectl demo --live"],
  async run({ live }, session) {
    const { playOnce } = await import("../demo/once.ts");
    await playOnce({ live: live === true, json: session.json });
  },
});
