import { z } from "zod";
import { Problem } from "../../../errors/problem.ts";
import { oneLine } from "../../../wording/format.ts";
import { defineTool, type ToolContext } from "../../tool.ts";
import { send } from "../client/client.ts";
import { orUnknown } from "../client/reconcile.ts";
import { callGithub, GITHUB, id, inRepository, repository, runPath, type Schemas } from "./api.ts";

const MAX_JOBS_NAMED = 20;
const FAILED = ["failure", "cancelled", "timed_out"];

const parameters = z.strictObject({
  ...repository,
  run_id: id,
  attempt: id.describe("The run_attempt that failed"),
});

type Rerun = z.infer<typeof parameters>;

const readRun = (args: Rerun, context: ToolContext) =>
  callGithub<Schemas["workflow-run"]>(context, args, { path: runPath(args.run_id) });

/** Throws unless the attempt is the run's latest and has failed, so that one failure is re-run once. */
async function readFailedRun(args: Rerun, context: ToolContext): Promise<Schemas["workflow-run"]> {
  const run = await readRun(args, context);
  const { run_attempt = 1, status, conclusion } = run;
  if (run_attempt === args.attempt && status === "completed" && conclusion !== "success") return run;
  const state = status === "completed" ? `ended with ${conclusion}` : `is ${status}`;
  throw new Problem(
    "UZ-TOOL-002",
    `Nothing was re-run: the run's latest attempt is ${run_attempt}, and it ${state}.`,
    {
      hint: "Only the latest attempt can be re-run, once it has failed.",
    },
  );
}

const started = ({ attempt }: Rerun, { html_url }: Schemas["workflow-run"]) => ({
  run_attempt: attempt + 1,
  html_url,
});

export const rerun = defineTool({
  name: "github.rerun",
  description: "Re-run a workflow run's failed jobs, and those that depend on them.",
  parameters,
  effect: "write",
  defaultGate: { paths: /\/(?:actions\/(?:runs|jobs)|check-(?:runs|suites))\/[^/]+\/(?:rerun|rerequest)/ },
  async preview(args, context) {
    const run = await readFailedRun(args, context);
    const { total_count, jobs } = await callGithub<{ total_count: number; jobs: Schemas["job"][] }>(
      context,
      args,
      {
        path: `${runPath(args.run_id, args.attempt)}/jobs`,
        query: { per_page: 100 },
      },
    );
    const failed = jobs.filter(({ conclusion }) => FAILED.includes(conclusion ?? ""));
    const names = failed.map(({ name }) => oneLine(name, 100)).sort();
    const hasMore = names.length > MAX_JOBS_NAMED || total_count > jobs.length;
    return [
      `Re-runs "${run.name}" of ${args.owner}/${args.repo}, on ${run.head_branch} at ${run.head_sha.slice(0, 7)}.`,
      "These jobs run again, with those that depend on them:",
      ...names.slice(0, MAX_JOBS_NAMED).map((name) => `- ${name}`),
      ...(hasMore ? [`- any other of its ${total_count} jobs that failed`] : []),
    ].join("\n");
  },
  async run(args, context) {
    const run = await readFailedRun(args, context);
    const call = { method: "POST", path: `${runPath(args.run_id)}/rerun-failed-jobs`, json: {} } as const;
    await (await send(GITHUB, context, inRepository(args, call))).discard();
    return started(args, run);
  },
  async reconcile(args, context) {
    const run = await orUnknown(readRun(args, context));
    return run && (run.run_attempt ?? 1) > args.attempt ? started(args, run) : undefined;
  },
});
