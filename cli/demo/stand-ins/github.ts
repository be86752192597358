import { type Context, Hono } from "hono";

/** Where GitHub sends a reader of job logs. Route this host to the stand-in too. */
export const GITHUB_LOGS_HOST = "productionresultssa0.blob.core.windows.net";

type Fields = Record<string, unknown>;

interface GithubOptions {
  token: string;
  /** `owner/name`. Any other repository is not found. */
  repository: string;
  /** Newest first. These and the jobs are in GitHub's own shapes. */
  runs?: ({ id: number } & Fields)[];
  jobs?: ({ id: number; run_id: number } & Fields)[];
  /** By job id. */
  logs?: Record<number, string>;
  /** The default branch's history, oldest first, with the patch of each changed file. */
  commits?: { sha: string; message: string; author?: string; patches?: Record<string, string> }[];
  /** Text by path. */
  files?: Record<string, string>;
}

const notFound = (c: Context): Response => c.json({ message: "Not Found", status: "404" }, 404);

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

  const app = root.basePath(`/repos/${repository}`);
  app.get("/", (c) => c.json({ full_name: repository, default_branch: "main" }));

  app.on("GET", ["/actions/runs", "/actions/workflows/:workflow/runs"], (c) => {
    const { branch, status, head_sha, per_page = 30 } = c.req.query();
    const workflow = c.req.param("workflow");
    const found = runs.filter(
      (run) =>
        (!workflow || workflow === String(run.workflow_id) || String(run.path).endsWith(`/${workflow}`)) &&
        (!branch || branch === run.head_branch) &&
        (!head_sha || head_sha === run.head_sha) &&
        (!status || status === run.status || status === run.conclusion),
    );
    return c.json({ total_count: found.length, workflow_runs: found.slice(0, Number(per_page)) });
  });

  app.get("/actions/runs/:id", (c) => {
    const run = runs.find(({ id }) => id === Number(c.req.param("id")));
    return run ? c.json(run) : notFound(c);
  });

  app.get("/actions/runs/:id/jobs", (c) => {
    const found = jobs.filter(({ run_id }) => run_id === Number(c.req.param("id")));
    return found.length > 0 ? c.json({ total_count: found.length, jobs: found }) : notFound(c);
  });

  app.get("/actions/jobs/:id/logs", (c) => {
    const id = c.req.param("id");
    return id in logs
      ? c.redirect(`https://${GITHUB_LOGS_HOST}/actions-results/${id}?sig=${signature}`)
      : notFound(c);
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
      html_url: `https://github.com/${repository}/compare/${range}`,
      commits: between.map(({ sha, message, author }) => ({
        sha,
        commit: { message },
        author: author ? { login: author } : null,
      })),
      files: between
        .flatMap(({ patches = {} }) => Object.entries(patches))
        .map(([filename, patch]) => ({ filename, status: "modified", patch })),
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
