import { mkdir, writeFile } from "node:fs/promises";
import examples from "@octokit/webhooks-examples" with { type: "json" };

/** Picks the demo's delivery from GitHub's published examples, which are too large to ship whole. */
export async function buildDemo(): Promise<void> {
  const payload = examples
    .flatMap((event) => (event.name === "workflow_run" ? event.examples : []))
    .find(({ action, workflow_run: run }) => action === "completed" && run.conclusion !== null);
  if (!payload) throw new Error("@octokit/webhooks-examples has no completed workflow_run.");
  await mkdir("dist/demo", { recursive: true });
  await writeFile("dist/demo/workflow-run.json", JSON.stringify(payload));
}
