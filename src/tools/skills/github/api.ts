import type { components } from "@octokit/openapi-types";
import { z } from "zod";
import type { RedactedAnswer } from "../../../firewall/answer.ts";
import type { TextSource } from "../../../results/chunker.ts";
import type { ToolContext } from "../../tool.ts";
import { type Call, type Service, send, sendForJson } from "../client/client.ts";
import { path } from "../client/path.ts";

export type Schemas = components["schemas"];

export const GITHUB: Service = {
  name: "github",
  title: "GitHub",
  hosts: ["api.github.com"],
  // Enterprise Server has its API under a path; github.com and ghe.com give it a host.
  prefix: (host) => (/^api\.(github|.+\.ghe)\.com$/.test(host) ? "" : "/api/v3"),
  headers: { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" },
  rateLimit({ status, headers }, body) {
    if (status !== 403 && status !== 429) return undefined;
    if (headers.get("x-ratelimit-remaining") === "0") {
      const reset = Number(headers.get("x-ratelimit-reset")) || 0;
      return Math.max(1, Math.ceil(reset - Date.now() / 1000));
    }
    return headers.has("retry-after") || /rate limit/i.test(body) ? 60 : undefined;
  },
  hints: {
    404: "Check the names and ids in the call. GitHub also answers 404 when the token may not see the repository.",
    410: "It has expired or was deleted, so go on without it.",
  },
};

export const RAW = { accept: "application/vnd.github.raw+json" };

const name = z.string().regex(/^[\w.-]+$/, "Give acme/shop as owner acme and repo shop");

/** The arguments that every operation starts with. */
export const repository = { owner: name, repo: name };

export const id = z.int().positive();

export interface Repository {
  owner: string;
  repo: string;
}

/** A call whose path starts at the repository. */
export function inRepository({ owner, repo }: Repository, call: Call): Call {
  return { ...call, path: path`/repos/${owner}/${repo}` + call.path };
}

export function callGithub<Body>(context: ToolContext, where: Repository, call: Call): Promise<Body> {
  return sendForJson<Body>(GITHUB, context, inRepository(where, call));
}

/** Resolves with a response whose body is left for `results.keep`. */
export function streamGithub(context: ToolContext, where: Repository, call: Call): Promise<RedactedAnswer> {
  return send(GITHUB, context, inRepository(where, { ...call, streamed: true }));
}

/** The path of a run, or of one of its attempts. Without `attempt`, GitHub gives the latest. */
export function runPath(runId: number, attempt?: number): string {
  return path`/actions/runs/${runId}` + (attempt ? path`/attempts/${attempt}` : "");
}

/** A job's log, which may be far larger than memory allows. */
export async function jobLog(context: ToolContext, where: Repository, jobId: number): Promise<TextSource> {
  return (await streamGithub(context, where, { path: path`/actions/jobs/${jobId}/logs` })).body;
}

export async function defaultBranch(context: ToolContext, where: Repository): Promise<string> {
  return (await callGithub<Schemas["full-repository"]>(context, where, { path: "" })).default_branch;
}
