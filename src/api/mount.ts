import type { Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { authenticate } from "../accounts/authenticate.ts";
import { Problem } from "../errors/problem.ts";
import { idempotently } from "./idempotency.ts";
import { parseInput } from "./problems.ts";
import type { AppEnv, Route } from "./route.ts";
import { authorize } from "./scope.ts";

const limitBody = bodyLimit({
  maxSize: 2 * 1024 * 1024,
  onError() {
    throw new Problem("UZ-REQ-002", "The request's body is larger than 2 MiB.");
  },
});

async function readJson(http: Context<AppEnv>): Promise<unknown> {
  const text = await http.req.text();
  try {
    return JSON.parse(text || "{}");
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw new Problem("UZ-REQ-001", "The request's body is not valid JSON.");
  }
}

/** Hono has no form for `{id}:verb`, so such a parameter matches the verb too, which is then cut off. */
function honoPath(path: string): string {
  return path.replace(/\{(\w+)\}(:\w+)?/g, (_, name, verb) => (verb ? `:${name}{[^/]+${verb}}` : `:${name}`));
}

function pathParams(http: Context<AppEnv>, path: string): Record<string, string> {
  const params: Record<string, string> = http.req.param();
  const [, name = "", verb] = /\{(\w+)\}(:\w+)$/.exec(path) ?? [];
  return verb ? { ...params, [name]: params[name]?.slice(0, -verb.length) ?? "" } : params;
}

async function serve(http: Context<AppEnv>, { contract, handle }: Route): Promise<Response> {
  const { env } = http;
  const params = pathParams(http, contract.route);
  const principal = contract.access === "public" ? undefined : await authenticate(env, http.req.raw);

  const answer = async (): Promise<Response> => {
    const scope = principal && (await authorize(env, principal, contract, params));
    const query = contract.query && parseInput(contract.query, http.req.query());
    const body = contract.body && parseInput(contract.body, await readJson(http));
    const call = { http, env, requestId: http.get("requestId"), principal, ...scope, params, query, body };
    // `route` has checked the handler against its contract, which decided each member above.
    const result = await handle(call as never);
    if (result instanceof Response) return result;
    return result === undefined ? http.body(null, 204) : http.json(result, (contract.status ?? 200) as 200);
  };
  // A repeat is answered before its path is looked up, so that a retried DELETE gets its first answer.
  return principal && http.req.method !== "GET" ? idempotently(http, principal, answer) : answer();
}

export function mount(app: Hono<AppEnv>, route: Route): void {
  const [method = "", path = ""] = route.contract.route.split(" ");
  app.on(method, honoPath(path), limitBody, (http) => serve(http, route));
}
