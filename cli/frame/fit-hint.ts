import { CliError } from "./errors.ts";
import type { Session } from "./session.ts";

/** Fits a server's standard hint to what only the CLI knows: where the token came from, and which agent was meant. */
export function fitHint(error: unknown, { givenToken }: Session, agent: string | undefined): void {
  if (!(error instanceof CliError) || error.details.status === undefined) return;
  const { details } = error;
  // Logging in would not help, since this token wins over the saved login.
  if (details.status === 401 && givenToken)
    details.hint = `Replace or remove ${givenToken.name}, which wins over \`zombiectl login\`.`;
  if (agent !== undefined) details.hint &&= details.hint.replaceAll("<agent>", () => agent);
}
