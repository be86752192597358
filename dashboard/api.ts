import type { RequestFor, ResponseFor, Route } from "../src/api/client-types.ts";

/** A request that failed, with the server's code and next step where it gave them. */
export class ApiError extends Error {
  readonly code: string | undefined;
  readonly hint: string;

  constructor({ detail, hint, error_code }: { detail: string; hint: string; error_code?: string }) {
    super(detail);
    this.code = error_code;
    this.hint = hint;
  }
}

interface Parts {
  params?: Record<string, string>;
  body?: unknown;
}

/**
 * Calls the API as this browser's session.
 *
 * @example await api("GET /v1/auth/sessions/{session_id}", { params: { session_id } });
 */
export async function api<R extends Route>(route: R, request: RequestFor<R>): Promise<ResponseFor<R>> {
  const { params = {}, body } = request as Parts;
  const [method, template = ""] = route.split(" ");
  const path = template.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(params[name] ?? ""));
  const response = await fetch(path, {
    method,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new ApiError({
      detail: "The server could not be reached.",
      hint: "Check your connection and try again.",
    });
  });
  if (response.ok) return response.status === 204 ? (undefined as ResponseFor<R>) : response.json();
  if (response.headers.get("content-type") === "application/problem+json")
    throw new ApiError(await response.json());
  throw new ApiError({ detail: `The server answered ${response.status}.`, hint: "Try again in a moment." });
}
