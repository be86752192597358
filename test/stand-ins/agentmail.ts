import { Hono } from "hono";

/** One AgentMail inbox. `received` holds the ids of its mail; `sent` and `labels` record what was done. */
export function agentmailStandIn({ token, inbox, received = [] }) {
  const sent = [];
  const labels = new Map(received.map((id) => [id, ["received", "unread"]]));
  const byKey = new Map();
  const app = new Hono().basePath("/v0/inboxes/:inbox/messages");
  const notFound = (c, what) => c.json({ name: "NotFoundError", message: `${what} not found` }, 404);

  app.use(async (c, next) => {
    if (c.req.header("authorization") !== `Bearer ${token}`) return c.json({ message: "Forbidden" }, 403);
    return c.req.param("inbox") === inbox ? next() : notFound(c, "Inbox");
  });

  function deliver(c, mail) {
    const key = c.req.header("idempotency-key");
    const earlier = key && byKey.get(key);
    if (earlier && earlier.content !== JSON.stringify(mail)) {
      return c.json(
        { name: "ConflictError", message: "This Idempotency-Key was used for another request" },
        409,
      );
    }
    if (earlier) return c.json(earlier.ids);
    const ids = { message_id: `<sent-${sent.length + 1}@agentmail.to>`, thread_id: crypto.randomUUID() };
    byKey.set(key, { content: JSON.stringify(mail), ids });
    sent.push({ ...mail, ...ids });
    return c.json(ids);
  }

  app.post("/send", async (c) => {
    const mail = await c.req.json();
    if ([mail.to].flat().every((address) => /^\S+@\S+$/.test(address))) return deliver(c, mail);
    return c.json(
      { name: "ValidationError", errors: [{ path: ["to"], message: "Invalid email address" }] },
      400,
    );
  });

  app.post("/:id/reply", async (c) => {
    const id = c.req.param("id");
    return labels.has(id) ? deliver(c, { ...(await c.req.json()), in_reply_to: id }) : notFound(c, "Message");
  });

  app.patch("/:id", async (c) => {
    const id = c.req.param("id");
    if (!labels.has(id)) return notFound(c, "Message");
    const { add_labels = [], remove_labels = [] } = await c.req.json();
    labels.set(
      id,
      [...new Set([...labels.get(id), ...add_labels])].filter((each) => !remove_labels.includes(each)),
    );
    return c.json({ message_id: id, labels: labels.get(id) });
  });

  return { fetch: async (request) => app.fetch(request), sent, labels };
}
