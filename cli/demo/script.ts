import type { ChatRequest, ScriptedReply } from "./stand-ins/model.ts";

// The results of the GitHub skill, as far as the script reads them.
interface Jobs {
  jobs: { id: number; conclusion: string; unsuccessful_steps?: { name: string }[] }[];
}
interface Runs {
  workflow_runs: {
    id: number;
    name: string;
    conclusion: string;
    head_branch: string;
    head_sha: string;
    html_url: string;
  }[];
}
interface Comparison {
  commits: { sha: string; message: string }[];
  files: { filename: string; patch?: string }[];
}

/** What the tools have returned so far, by the tool's name. */
function resultsIn({ messages }: ChatRequest): Map<string, string> {
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  return new Map(
    calls.map(({ id, function: { name } }) => [
      name,
      messages.find((message) => message.tool_call_id === id)?.content ?? "",
    ]),
  );
}

/** A failed call has none of the expected fields. */
function parse<Result>(text = ""): Partial<Result> {
  try {
    return JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch {
    return {};
  }
}

const call = (calls: Record<string, object>): ScriptedReply => ({
  toolCalls: Object.entries(calls).map(([name, args]) => ({ name, arguments: args })),
});

const giveUp = (what: string): ScriptedReply => ({ text: `I found no ${what}, so I have no diagnosis.` });

/** Ties the log's first error to the file that it names, and to the commit that shares a word with it. */
function findCause(log: string, { commits = [], files = [] }: Partial<Comparison>) {
  const [, line, error] = /^(.*\bERROR:\s+(.+))$/m.exec(log) ?? [];
  const file = files.find(({ filename }) => line?.includes(filename));
  const [, subject] = /"(\w+)"/.exec(error ?? "") ?? [];
  const commit = commits.find(({ message }) => subject && message.includes(subject));
  const [, added] = /^\+(.+)$/m.exec(file?.patch ?? "") ?? [];
  if (!error || !file || !commit || !added) return undefined;
  return { error, file: file.filename, added, sha: commit.sha.slice(0, 7), subject: commit.message };
}

function investigate(fullName: string, runId: number, results: Map<string, string>): ScriptedReply {
  const [owner, repo] = fullName.split("/");
  if (results.size === 0) {
    return call({ github_jobs: { owner, repo, run_id: runId }, github_runs: { owner, repo } });
  }

  const job = parse<Jobs>(results.get("github_jobs")).jobs?.find(
    ({ conclusion }) => conclusion === "failure",
  );
  const runs = parse<Runs>(results.get("github_runs")).workflow_runs;
  const run = runs?.find(({ id }) => id === runId);
  const lastGood = runs?.find(({ conclusion }) => conclusion === "success");
  if (!job || !run || !lastGood) return giveUp("failed job with a good run before it");

  const log = results.get("github_job_logs");
  if (log === undefined) {
    return call({
      github_job_logs: { owner, repo, job_id: job.id },
      github_compare: { owner, repo, base: lastGood.head_sha, head: run.head_sha },
    });
  }

  const cause = findCause(log, parse<Comparison>(results.get("github_compare")));
  if (!cause) return giveUp("change that explains the log");
  const summary = `${run.name} failed on ${run.head_branch}: ${cause.error}`;

  if (!results.has("slack_post_message")) {
    const text = [
      `**${run.name} failed on ${run.head_branch}** ([run](${run.html_url}))`,
      `**Error:** ${cause.error}`,
      `**Impact:** it stopped at "${job.unsuccessful_steps?.[0]?.name}", and no later step ran.`,
      `**Evidence:** \`${cause.sha}\` "${cause.subject}"`,
      `added this to ${cause.file}:`,
      `\`\`\`\n${cause.added}\n\`\`\``,
      `**Next:** git revert ${cause.sha}. A re-run would fail the same way.`,
    ].join("\n");
    return call({
      slack_post_message: { channel: "#deploys", text },
      memory_store: { key: "last-incident", content: `${summary}. Commit ${cause.sha} caused it.` },
    });
  }
  const posted = parse<{ ts: string }>(results.get("slack_post_message")).ts;
  return {
    text: `${summary}. ${posted ? "The diagnosis is in #deploys." : "Slack did not confirm the post."}`,
  };
}

function chat(results: Map<string, string>): ScriptedReply {
  if (results.size === 0) return call({ memory_recall: { query: "last-incident" } });
  const note = parse<{ memories: { content: string }[] }>(results.get("memory_recall")).memories?.[0];
  return {
    text: [
      "I am a scripted model, so whatever you ask, I read out my memory.",
      note?.content ?? "It holds no incident yet.",
      "For real answers, give the platform a model key and install an agent of your own.",
    ].join("\n"),
  };
}

/** The demo's model. Its steps are fixed, but each fact that it states comes from the event or a tool's result. */
export function demoScript(request: ChatRequest): ScriptedReply {
  const event = request.messages.find(({ role }) => role === "user")?.content ?? "";
  const [, repo] = /"repo":\s*"([^"]+)"/.exec(event) ?? [];
  const [, runId] = /"run_id":\s*(\d+)/.exec(event) ?? [];
  const results = resultsIn(request);
  return repo && runId ? investigate(repo, Number(runId), results) : chat(results);
}
