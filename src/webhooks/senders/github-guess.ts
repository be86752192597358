import { Problem } from "../../errors/problem.ts";

/** Each event, with the top-level fields that give it away. The first that fits is taken. */
const TELLTALES: [event: string, ...fields: string[]][] = [
  ["ping", "zen"],
  ["workflow_job", "workflow_job"],
  ["deployment_status", "deployment_status"],
  ["deployment", "deployment"],
  ["deployment_review", "workflow_run", "since"],
  ["workflow_run", "workflow_run"],
  ["check_run", "check_run"],
  ["check_suite", "check_suite"],
  ["issue_comment", "issue", "comment"],
  ["issues", "issue"],
  ["pull_request_review_comment", "pull_request", "comment"],
  ["pull_request_review_thread", "pull_request", "thread"],
  ["pull_request_review", "pull_request", "review"],
  ["pull_request", "pull_request"],
  ["discussion_comment", "discussion", "comment"],
  ["discussion", "discussion"],
  ["commit_comment", "comment"],
  ["release", "release"],
  ["push", "pusher", "commits"],
  ["status", "sha", "state", "context"],
  ["repository_dispatch", "client_payload"],
];

/** GitHub names an event only in a header, which a saved payload has lost. */
export function guessGithubEvent(payload: Record<string, unknown>): string {
  const match = TELLTALES.find(([, ...fields]) => fields.every((field) => field in payload));
  if (match) return match[0];
  throw new Problem("UZ-REQ-001", "The payload does not show which GitHub event it is.", {
    hint: "Name the event, as in `--event workflow_run`.",
  });
}
