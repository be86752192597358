import type { CliErrorCode } from "./error-codes.ts";

/** One fault at one line of a bundle. */
export interface LineIssue {
  file: string;
  line: number;
  message: string;
  hint: string;
}

interface CliErrorOptions {
  /** The next step, ideally a command. */
  hint?: string;
  exitCode?: 1 | 2;
  /** The HTTP status, when a server answered. */
  status?: number;
  requestId?: string;
  retryAfterMs?: number;
  issues?: LineIssue[];
  /** Members to print beside `error` under --json. */
  extra?: Record<string, unknown>;
}

/**
 * An expected failure of a command. `code` is the server's `UZ-` code, or one of the CLI's own.
 *
 * @example throw new CliError("PORT_IN_USE", "Port 8787 is taken.", { hint: "Pass `--port 0`." });
 */
export class CliError extends Error {
  readonly code: CliErrorCode;
  readonly details: CliErrorOptions;

  constructor(code: CliErrorCode, message: string, details: CliErrorOptions = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export function usageError(message: string, hint: string): CliError {
  return new CliError("USAGE", message, { hint, exitCode: 2 });
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** A code's standard hint says `<agent>`. With the name that the user typed, its command can be pasted. */
export function namingAgent(error: unknown, agent: string | undefined): unknown {
  if (error instanceof CliError && error.details.status !== undefined && agent !== undefined)
    error.details.hint &&= error.details.hint.replaceAll("<agent>", () => agent);
  return error;
}
