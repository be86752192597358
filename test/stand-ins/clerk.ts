import { Hono } from "hono";

const refuse = (c, status, code, message) =>
  c.json({ errors: [{ code, message, long_message: message }] }, status);

function userJson({ id, email, ...rest }) {
  return {
    object: "user",
    id,
    username: null,
    first_name: null,
    last_name: null,
    primary_email_address_id: `idn_${id}`,
    email_addresses: [{ id: `idn_${id}`, email_address: email, verification: { status: "verified" } }],
    public_metadata: {},
    private_metadata: {},
    banned: false,
    locked: false,
    created_at: Date.UTC(2026, 11, 1),
    last_sign_in_at: null,
    ...rest,
  };
}

/** Clerk's Backend API. Each of `users` is `{ id, email }` and any of Clerk's own fields. */
export function clerkStandIn({ token, users = [] }) {
  const app = new Hono().basePath("/v1");

  app.use(async (c, next) => {
    if (c.req.header("authorization") !== `Bearer ${token}`) {
      return refuse(c, 401, "clerk_key_invalid", "The provided Clerk Secret Key is invalid.");
    }
    if (c.req.header("clerk-api-version") !== "2026-05-12")
      return refuse(c, 400, "api_version_invalid", "Invalid API version");
    await next();
  });

  app.get("/users", (c) => {
    const { email_address, query = "", limit = 10, offset = 0 } = c.req.query();
    const found = users.filter(
      ({ email }) => (!email_address || email === email_address) && email.includes(query),
    );
    return c.json(found.slice(+offset, +offset + +limit).map(userJson));
  });

  app.get("/users/:id", (c) => {
    const user = users.find(({ id }) => id === c.req.param("id"));
    return user ? c.json(userJson(user)) : refuse(c, 404, "resource_not_found", "not found");
  });

  return { fetch: async (request) => app.fetch(request) };
}
