import { mkdir, writeFile } from "node:fs/promises";
import examples from "@octokit/webhooks-examples" with { type: "json" };

/**
 * Picks the demo's delivery from GitHub's published examples, which are too large to ship whole.
 * None of them is a failed run, so the demo turns this one into a failure.
 */
export async function buildDemo(): Promise<void> {
  const payload = examples
    .flatMap((event) => (event.name === "workflow_run" ? event.examples : []))
    .find((event) => "workflow_run" in event && event.workflow_run?.conclusion === "success");
  if (!payload) throw new Error("@octokit/webhooks-examples has no successful workflow_run.");
  await mkdir("dist/demo", { recursive: true });
  await writeFile("dist/demo/workflow-run.json", JSON.stringify(payload));
}
