import type { components } from "@octokit/openapi-types";
import { type Context, Hono } from "hono";

/** Where GitHub sends a reader of job logs. Route this host to the stand-in too. */
export const GITHUB_LOGS_HOST = "productionresultssa0.blob.core.windows.net";

type Schemas = components["schemas"];

interface Commit {
  sha: string;
  message: string;
  author?: string;
  patches?: Record<string, string>;
}

export interface GithubOptions {
  token: string;
  /** `owner/name`. Any other repository is not found. */
  repository: string;
  /** Newest first. These and the jobs are in GitHub's own shapes. */
  runs?: Partial<Schemas["workflow-run"]>[];
  jobs?: Partial<Schemas["job"]>[];
  /** By job id. */
  logs?: Record<number, string>;
  /** The default branch's history, oldest first, with the patch of each changed file. */
  commits?: Commit[];
  /** Text by path. */
  files?: Record<string, string>;
}

const notFound = (c: Context): Response => c.json({ message: "Not Found", status: "404" }, 404);

/** GitHub gives 30 items a page, and 100 at most. */
function pageOf<Item>(c: Context, items: Item[]): Item[] {
  const size = Math.min(100, Number(c.req.query("per_page") ?? 30));
  const page = Number(c.req.query("page") ?? 1);
  return items.slice((page - 1) * size, page * size);
}

function filesOf(commits: Commit[]): Partial<Schemas["diff-entry"]>[] {
  return commits
    .flatMap(({ patches = {} }) => Object.entries(patches))
    .map(([filename, patch]) => ({
      ...{ filename, patch, status: patch.startsWith("@@ -0,0 ") ? "added" : "modified" },
      ...{ additions: patch.match(/^\+/gm)?.length ?? 0, deletions: patch.match(/^-/gm)?.length ?? 0 },
    }));
}

/** One repository of GitHub's REST API, as far as the skill reads it, and the host of its logs. */
export function githubStandIn(options: GithubOptions) {
  const { token, repository, runs = [], jobs = [], logs = {}, commits = [], files = {} } = options;
  const signature = crypto.randomUUID();
  const root = new Hono().notFound(notFound);

  root.get("/actions-results/:job", (c) => {
    if (c.req.header("authorization")) return c.text("InvalidAuthenticationInfo", 400);
    if (c.req.query("sig") !== signature) return c.text("AuthenticationFailed", 403);
    return c.text(logs[Number(c.req.param("job"))] ?? "");
  });

  root.use(async (c, next) => {
    if (!c.req.header("user-agent"))
      return c.text("Request forbidden: a User-Agent header is required.", 403);
    if (c.req.header("authorization") !== `Bearer ${token}`)
      return c.json({ message: "Bad credentials" }, 401);
    await next();
  });

  root.get("/meta", (c) => c.json({ verifiable_password_authentication: false }));

  const app = root.basePath(`/repos/${repository}`);
  app.get("/", (c) => c.json({ full_name: repository, default_branch: "main" }));

  app.on("GET", ["/actions/runs", "/actions/workflows/:workflow/runs"], (c) => {
    const { branch, status, head_sha } = c.req.query();
    const workflow = c.req.param("workflow");
    const found = runs.filter(
      (run) =>
        (!workflow || workflow === String(run.workflow_id) || String(run.path).endsWith(`/${workflow}`)) &&
        (!branch || branch === run.head_branch) &&
        (!head_sha || head_sha === run.head_sha) &&
        (!status || status === run.status || status === run.conclusion),
    );
    return c.json({ total_count: found.length, workflow_runs: pageOf(c, found) });
  });

  app.on("GET", ["/actions/runs/:id", "/actions/runs/:id/attempts/1"], (c) => {
    const run = runs.find(({ id }) => id === Number(c.req.param("id")));
    return run ? c.json(run) : notFound(c);
  });

  app.on("GET", ["/actions/runs/:id/jobs", "/actions/runs/:id/attempts/1/jobs"], (c) => {
    const found = jobs.filter(({ run_id }) => run_id === Number(c.req.param("id")));
    return found.length > 0 ? c.json({ total_count: found.length, jobs: pageOf(c, found) }) : notFound(c);
  });

  app.get("/actions/jobs/:id/logs", (c) => {
    const id = c.req.param("id");
    return id in logs
      ? c.redirect(`https://${GITHUB_LOGS_HOST}/actions-results/${id}?sig=${signature}`)
      : notFound(c);
  });

  const commitOf = (commit: Commit) => ({
    sha: commit.sha,
    html_url: `https://github.com/${repository}/commit/${commit.sha}`,
    commit: { message: commit.message },
    author: commit.author ? { login: commit.author } : null,
    parents: commits
      .slice(0, commits.indexOf(commit))
      .slice(-1)
      .map(({ sha }) => ({ sha })),
  });

  app.get("/commits", (c) => {
    const touches = ({ patches = {} }: Commit) =>
      Object.keys(patches).some((file) => file.startsWith(c.req.query("path") ?? ""));
    return c.json(
      pageOf(c, commits.filter((commit) => !c.req.query("path") || touches(commit)).reverse()).map(commitOf),
    );
  });

  app.get("/commits/:sha", (c, next) => {
    const commit = commits.find(({ sha }) => sha.startsWith(c.req.param("sha")));
    return commit ? c.json({ ...commitOf(commit), files: filesOf([commit]) }) : next();
  });

  app.get("/compare/:range{.+}", (c) => {
    const range = c.req.param("range");
    const [base = -1, head = -1] = range.split("...").map((ref) => {
      const [, name = "", parent] = /^(.*?)(\^|~1)?$/.exec(ref) ?? [];
      const index =
        name === "main" ? commits.length - 1 : commits.findIndex(({ sha }) => sha.startsWith(name));
      return parent ? index - 1 : index;
    });
    if (base < 0 || head < 0) return notFound(c);
    const between = commits.slice(base + 1, head + 1);
    return c.json({
      status: ["behind", "identical", "ahead"][Math.sign(head - base) + 1],
      total_commits: between.length,
      behind_by: Math.max(0, base - head),
      html_url: `https://github.com/${repository}/compare/${range}`,
      commits: (c.req.query("per_page") ? pageOf(c, between) : between.slice(-250)).map(commitOf),
      files: Number(c.req.query("page")) > 1 ? undefined : filesOf(between).slice(0, 300),
    });
  });

  app.on("GET", ["/contents/", "/contents/:path{.+}"], (c) => {
    const path = c.req.param("path") ?? "";
    const text = Object.hasOwn(files, path) ? files[path] : undefined;
    const accept = c.req.header("accept") ?? "";
    if (text !== undefined && accept.includes(".raw")) return c.body(text, 200, { "content-type": accept });
    if (text !== undefined)
      return c.json({ path, type: "file", content: Buffer.from(text).toString("base64") });
    const folder = path && `${path}/`;
    const inside = Object.keys(files).filter((file) => file.startsWith(folder));
    const entries = new Set(inside.map((file) => folder + file.slice(folder.length).split("/")[0]));
    if (entries.size === 0) return notFound(c);
    return c.json(
      [...entries].map((path) => ({
        path,
        type: path in files ? "file" : "dir",
        size: files[path]?.length ?? 0,
      })),
    );
  });

  return {
    fetch: async (request: Request): Promise<Response> => root.fetch(request),
    /** The repository's routes, to add more behind the same checks. */
    app,
  };
}
