import { ERRORS, type ErrorCode, isErrorCode } from "./registry.ts";

/** A problem as plain data: what history stores, and what tools and people are shown. */
export interface Failure {
  code: ErrorCode;
  message: string;
  hint: string;
}

interface ProblemOptions {
  /** A next step more exact than the registry's. */
  hint?: string;
  /** Further members of the problem+json body. */
  extra?: Record<string, unknown>;
  retryAfterSeconds?: number;
  cause?: unknown;
}

/**
 * An expected failure, with a cause that is safe to show.
 *
 * @example throw new Problem("UZ-ZMB-009", `No agent named "${name}" in this workspace.`);
 */
export class Problem extends Error implements Failure {
  override readonly name: string = "Problem";
  readonly code: ErrorCode;
  readonly hint: string;
  readonly extra: Record<string, unknown> | undefined;
  readonly retryAfterSeconds: number | undefined;

  constructor(code: ErrorCode, message: string, options: ProblemOptions = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.hint = options.hint ?? ERRORS[code][2];
    this.extra = options.extra;
    this.retryAfterSeconds = options.retryAfterSeconds;
  }
}

/** Use this, not `instanceof`: an error keeps its fields across an RPC call, but not its class. */
export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && "code" in error && isErrorCode(error.code);
}

export function failureOf({ code, message, hint }: Failure): Failure {
  return { code, message, hint };
}
