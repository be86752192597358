import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import type { Operation } from "./operation.ts";

const DESCRIPTION = `Times are epoch milliseconds, and money is nanodollars unless a field says dollars.

\`x-access\` is the least that a caller must be: public, user, operator, admin, or the deployment's owner.
\`x-agent-key\` marks what an agent key may call, for its own agent.`;

const problem = z
  .looseObject({
    title: z.string(),
    detail: z.string(),
    error_code: z.string().meta({ example: "UZ-AUTH-002" }),
    request_id: z.string(),
    error: z.looseObject({ code: z.string(), message: z.string(), request_id: z.string() }),
  })
  .meta({ id: "Problem" });

const idempotencyHeader = z.object({
  "Idempotency-Key": z
    .string()
    .min(1)
    .max(255)
    .optional()
    .meta({ description: "For 24 hours, a repeat with the same key gets the first successful answer." }),
});

const json = (schema: z.ZodType) => ({ "application/json": { schema } });
const failure = (description: string) => ({
  description,
  content: { "application/problem+json": { schema: problem } },
});

/** `POST /v1/api-keys/{id}` gives `post_api_keys_id`. */
const idOf = (route: string): string =>
  route
    .toLowerCase()
    .replace(/\/v1|\}/g, "")
    .replace(/[\W_]+/g, "_");

function describe(contract: Operation): RouteConfig {
  const { route, summary, access, query, body, response } = contract;
  const [method, path] = route.split(" ") as [string, string];
  const names = Array.from(path.matchAll(/\{(\w+)\}/g), ([, name]) => [name, z.string()]);
  const isPublic = access === "public";
  return {
    method: method.toLowerCase() as RouteConfig["method"],
    path,
    summary,
    operationId: idOf(route),
    "x-access": access,
    "x-agent-key": contract.agentKey ?? false,
    security: isPublic ? [] : [{ bearer: [] }],
    request: {
      params: z.object(Object.fromEntries(names)),
      query,
      headers: isPublic || method === "GET" ? undefined : idempotencyHeader,
      body: body && { required: !body.safeParse({}).success, content: json(body) },
    },
    responses: {
      [contract.status ?? (response ? 200 : 204)]: {
        description: "Success",
        content: response && json(response),
      },
      ...((body || query) && { 400: failure("The input is not valid") }),
      ...(!isPublic && {
        401: failure("The token is missing, wrong or expired"),
        403: failure("The caller's role is too low, or the resource is not theirs"),
      }),
      default: failure("Any other failure; branch on `error_code`"),
    },
  };
}

/** The generator leaves "/u" on the end of a Unicode pattern, which then matches nothing. */
function withoutRegExpFlag(key: string, value: unknown): unknown {
  return key === "pattern" && typeof value === "string" ? value.replace(/\/u$/, "") : value;
}

export function openApiDocument(contracts: Operation[], origin: string): object {
  const api = new OpenAPIHono();
  api.openAPIRegistry.registerComponent("securitySchemes", "bearer", {
    type: "http",
    scheme: "bearer",
    description: "A login's token, a tenant API key (zmb_t_…) or an agent key (zmb_…).",
  });
  for (const contract of contracts) api.openAPIRegistry.registerPath(describe(contract));
  const document = api.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "zombie-edge", version: "1", description: DESCRIPTION },
    servers: [{ url: origin }],
  });
  return JSON.parse(JSON.stringify(document), withoutRegExpFlag);
}
