import { isProblem } from "../../src/errors/problem.ts";
import { printJson, printNote } from "../output/print.ts";
import { bold, dim, red, type Text, withCommands } from "../output/text.ts";
import { CliError, type LineIssue } from "./errors.ts";

/** A value that the server will not take is bad usage too, and a rejected bundle exits the same way. */
const EXIT_WITH_2 = ["UZ-REQ-001", "UZ-ZMB-008", "UZ-ZMB-011"];

export function toCliError(error: unknown): CliError {
  if (error instanceof CliError) return error;
  if (isProblem(error)) {
    const issues = error.extra?.errors as LineIssue[] | undefined;
    return new CliError(error.code, error.message, { hint: error.hint, issues });
  }
  if (error instanceof Error && "syscall" in error) {
    return new CliError("SYSTEM", error.message, { hint: "Check the path and its permissions." });
  }
  return new CliError("INTERNAL", error instanceof Error ? (error.stack ?? error.message) : String(error), {
    hint: "This is a fault in zombiectl; please report it with the lines above.",
  });
}

export function issueLines(mark: Text, { file, line, message, hint }: LineIssue): Text[] {
  return [
    [mark, " ", bold(`${file}:${line}`), " ", withCommands(message)],
    ["  ", dim("hint: "), withCommands(hint)],
  ];
}

/** Shows a failure, and gives the exit code that goes with it. */
export function reportError(thrown: unknown, json: boolean): number {
  const { code, message, details } = toCliError(thrown);
  const { hint, issues, requestId, exitCode, extra } = details;
  if (json) {
    printJson({ ...extra, error: { code, message, request_id: requestId ?? null, hint, errors: issues } });
  } else {
    const reference = [code, requestId].filter(Boolean).join(", ");
    printNote(
      ...(issues?.flatMap((issue) => issueLines(red("✗"), issue)) ?? []),
      !issues?.length && [red("✗"), " ", withCommands(message)],
      !issues?.length && hint && ["  ", dim("hint: "), withCommands(hint)],
      code.startsWith("UZ-") && dim(`  (${reference})`),
    );
  }
  return exitCode ?? (issues || EXIT_WITH_2.includes(code) ? 2 : 1);
}
