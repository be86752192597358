import { Hono } from "hono";

const CHILDREN = { doc: ["paragraph", "codeBlock"], paragraph: ["text", "hardBreak"], codeBlock: ["text"] };

function isValid({ type, text, content = [] }) {
  if (type === "text") return Boolean(text);
  return content.every((child) => CHILDREN[type]?.includes(child.type) && isValid(child));
}

const isDocument = (value) => value?.type === "doc" && value.version === 1 && isValid(value);
const invalid = (c, errors) => c.json({ errorMessages: [], errors }, 400);
const only = (object, names = "") =>
  Object.fromEntries(Object.entries(object).filter(([name]) => names.split(",").includes(name)));

/** A Jira Cloud site with one project, OPS. */
export function jiraStandIn({ email, token }) {
  const issues = [];
  const comments = [];
  const app = new Hono().basePath("/rest/api/3");
  const view = (c, { key, fields, properties = [] }) => ({
    key,
    fields: only(
      { ...fields, comment: { comments: comments.filter(({ issue }) => issue === key) } },
      c.req.query("fields"),
    ),
    properties: only(
      Object.fromEntries(properties.map(({ key, value }) => [key, value])),
      c.req.query("properties"),
    ),
  });

  app.use(async (c, next) =>
    c.req.header("authorization") === `Basic ${btoa(`${email}:${token}`)}`
      ? next()
      : c.text("Client must be authenticated to access this resource.", 401),
  );
  app.use("/issue/:key/*", async (c, next) =>
    issues.some(({ key }) => key === c.req.param("key"))
      ? next()
      : c.json({ errorMessages: ["Issue does not exist or you do not have permission to see it."] }, 404),
  );

  app.post("/issue", async (c) => {
    const { fields, properties } = await c.req.json();
    if (fields.project?.key !== "OPS") return invalid(c, { project: "valid project is required" });
    if (!["Bug", "Task"].includes(fields.issuetype?.name))
      return invalid(c, { issuetype: "Specify a valid issue type" });
    if ("description" in fields && !isDocument(fields.description)) {
      return invalid(c, { description: "Operation value must be an Atlassian Document" });
    }
    const key = `OPS-${issues.length + 1}`;
    issues.push({
      key,
      properties,
      fields: { ...fields, status: { id: "1", name: "To Do" }, assignee: null },
    });
    return c.json({ id: String(10_000 + issues.length), key }, 201);
  });

  app.get("/issue/:key", (c) =>
    c.json(
      view(
        c,
        issues.find(({ key }) => key === c.req.param("key")),
      ),
    ),
  );

  app.get("/search/jql", (c) => {
    if (/^\s*(order by|$)/i.test(c.req.query("jql") ?? "")) {
      return c.json({ errorMessages: ["Unbounded JQL queries are not allowed here."] }, 400);
    }
    const start = Number(c.req.query("nextPageToken") ?? 0);
    const end = start + Number(c.req.query("maxResults") ?? 50);
    return c.json({
      issues: issues.slice(start, end).map((issue) => view(c, issue)),
      nextPageToken: end < issues.length ? String(end) : undefined,
    });
  });

  app.post("/issue/:key/comment", async (c) => {
    const { body, properties } = await c.req.json();
    if (!isDocument(body) || body.content.length === 0)
      return invalid(c, { comment: "Comment body is not valid!" });
    comments.push({ id: String(20_000 + comments.length), issue: c.req.param("key"), body, properties });
    return c.json(comments.at(-1), 201);
  });

  app.get("/issue/:key/comment", (c) => {
    const found = comments.filter(({ issue }) => issue === c.req.param("key"));
    return c.json({
      comments: found.map(({ properties, ...comment }) =>
        c.req.query("expand") === "properties" ? { ...comment, properties } : comment,
      ),
    });
  });

  return { fetch: async (request) => app.fetch(request), issues, comments };
}
