import { clip } from "../../text/clip.ts";
import { joined, textAt, valueAt } from "../fields.ts";
import { hmacScheme } from "../schemes/hmac.ts";
import { compactGithub } from "./github-compact.ts";
import { guessGithubEvent } from "./github-guess.ts";
import type { Delivery, Ignored, Sender, Subject } from "./sender.ts";

const EVENT = "x-github-event";
const DELIVERY = "x-github-delivery";

const FAILED_CONCLUSIONS = ["failure", "timed_out", "startup_failure"];
const CREATING_ACTIONS = ["created", "opened", "submitted"];
const AGENT_MARKER = /<!-- zombie-edge:([\w-]{1,64}):[\w-]{1,64} -->/g;

export const github: Sender = {
  name: "github",
  setup:
    "In the repository's Settings > Webhooks, add the URL as Payload URL and `webhook_secret` as Secret, and select the events to send (Workflow runs, for failed builds).",
  scheme: hmacScheme({ header: "x-hub-signature-256", prefix: "sha256=" }),
  forms: "payload",
  requiredHeaders: [EVENT, DELIVERY],
  eventNames: {
    actionsByType: {
      workflow_run: ["requested", "in_progress", "completed"],
      workflow_job: ["queued", "waiting", "in_progress", "completed"],
      check_run: ["created", "completed", "rerequested", "requested_action"],
      check_suite: ["requested", "rerequested", "completed"],
      deployment: ["created"],
      deployment_status: ["created"],
      status: [],
      push: [],
      issues: "any",
      issue_comment: "any",
      pull_request: "any",
      release: "any",
    },
    hasOtherTypes: true,
  },
  eventHeaders: [EVENT],

  event: ({ headers, payload }) => ({ type: headers[EVENT], action: textAt(payload, "action") }),
  dedupeKey: ({ headers }) => headers[DELIVERY],
  handshake: ({ headers }) =>
    headers[EVENT] === "ping"
      ? { cause: "GitHub checked the URL with a ping.", body: { status: "ignored", ignored: "ping" } }
      : undefined,
  ownWorkIds,
  byDefault: { wakesFor: "a workflow_run that failed, timed out or could not start", ignores },
  incident,
  compact: ({ headers, payload }, now) => compactGithub(headers[EVENT], payload, now),
  imitate: ({ payload, event, id }) => ({
    headers: { [EVENT]: event?.split(".")[0]?.toLowerCase() ?? guessGithubEvent(payload), [DELIVERY]: id },
  }),
};

function ignores({ headers, payload }: Delivery): Ignored | undefined {
  if (headers[EVENT] !== "workflow_run") return { reason: clip(headers[EVENT] ?? "", 64) };
  if (textAt(payload, "action") !== "completed") return { reason: "non_completed_action" };
  const conclusion = textAt(payload, "workflow_run", "conclusion") ?? "none";
  if (!FAILED_CONCLUSIONS.includes(conclusion)) {
    return { reason: "non_failure_conclusion", found: `a run with the conclusion ${clip(conclusion, 64)}` };
  }
  if (textAt(payload, "repository", "full_name")) return undefined;
  return { reason: "missing_repository", found: "a run without a repository" };
}

function ownWorkIds({ payload }: Delivery): string[] {
  if (!CREATING_ACTIONS.includes(textAt(payload, "action") ?? "")) return [];
  // A comment's payload also holds its issue, which somebody else may have made.
  const made = ["comment", "review", "pull_request", "issue"]
    .map((key) => valueAt(payload, key))
    .find(Boolean);
  return (textAt(made, "body") ?? "")
    .split("\n")
    .filter((line) => !line.startsWith(">")) // A person who quotes the agent copies its marker.
    .flatMap((line) => [...line.matchAll(AGENT_MARKER)])
    .map(([, agentId]) => `agent:${agentId}`);
}

function incident({ headers, payload }: Delivery): Subject | undefined {
  const repo = textAt(payload, "repository", "full_name");
  const event = headers[EVENT] ?? "";
  if (event === "workflow_run") return workflowOnBranch(payload, repo);
  if (event === "deployment_status") {
    const environment = textAt(payload, "deployment", "environment");
    return {
      key: joined(repo, "deployment", environment),
      title: `Deployment of ${repo} to ${environment}`,
      url: textAt(payload, "deployment_status", "log_url"),
      isResolved: textAt(payload, "deployment_status", "state") === "success",
    };
  }
  const issue = valueAt(payload, "issue") ?? valueAt(payload, "pull_request");
  return {
    key: joined(repo, textAt(issue, "number")),
    title: textAt(issue, "title"),
    url: textAt(issue, "html_url"),
    isResolved: textAt(payload, "action") === "closed",
  };
}

function workflowOnBranch(payload: unknown, repo: string | undefined): Subject {
  const run = valueAt(payload, "workflow_run");
  const name = textAt(payload, "workflow", "name") ?? textAt(run, "name") ?? "A workflow";
  // A pull request from a fork may be on a branch named main too.
  const origin = textAt(run, "head_repository", "full_name") ?? repo;
  const branch = `${origin === repo ? "" : `${origin}:`}${textAt(run, "head_branch") ?? "no branch"}`;
  return {
    // By id, since a run's name can hold its commit message.
    key: joined(repo, textAt(run, "workflow_id") ?? name, branch),
    title: `${name} on ${branch} in ${repo}`,
    url: textAt(run, "html_url"),
    isResolved: textAt(payload, "action") === "completed" && textAt(run, "conclusion") === "success",
  };
}
