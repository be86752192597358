/** The failures that the CLI finds by itself, and what each means. */
export const CLI_ERRORS = {
  AGENT_NOT_ACTIVE: "The agent is stopped, paused or killed, so the event did not run.",
  ALREADY_EXISTS: "A file, folder or agent is in the way. Nothing was written.",
  AUTH_REQUIRED: "There is no login to this platform, and no token.",
  BACKUP_NEEDED: "The deployment's data remains, but its Worker lacks the master key.",
  BAD_BACKUP: "The backup is damaged, holds no master key, or is another deployment's.",
  BAD_EXPORT: "The folder is not a whole export that this release can read.",
  BAD_STATE_FILE: "One of the CLI's own files cannot be read. It was left as it is.",
  CANCELLED: "A question was declined or left unanswered.",
  CLOCK: "This machine's clock is far off the server's.",
  DEPLOY_CONFLICT: "The account holds something else under the deployment's name, or lacks its vault.",
  DEPLOY_IN_PROGRESS: "Another run of `deploy` is adding a master key.",
  INTERNAL: "A fault in zombiectl.",
  NAME_TAKEN: "An agent of your own has the demo's name.",
  NO_BUNDLE: "The folder lacks SKILL.md or TRIGGER.md.",
  NO_CLOUDFLARE_LOGIN: "Wrangler has neither a login nor an API token.",
  NO_DIAGNOSIS: "The demo's run ended without a post to Slack.",
  NO_WORKSPACE: "No workspace is selected.",
  NOT_ACCEPTED: "The platform did not accept the demo's delivery.",
  NOT_FOUND: "Nothing has that name or id.",
  PLATFORM_ENDED: "The local platform's process ended.",
  PORT_IN_USE: "Something else listens on the local platform's port.",
  STATE_IN_USE: "Another local platform is using the state folder.",
  STATE_TOO_NEW: "The database has a migration that this release lacks.",
  SYSTEM: "The operating system refused to read or write a file.",
  TOO_LARGE: "The input is over the size that the command takes.",
  UNREACHABLE: "The platform did not answer.",
  USAGE: "The command line, or a file that it names, is wrong.",
  WRANGLER_FAILED: "A step of `deploy` failed. The message holds wrangler's words.",
} as const;

/** One of those, a code of the platform, or the status of an answer that was not the platform's. */
export type CliErrorCode = keyof typeof CLI_ERRORS | `UZ-${string}` | `HTTP_${number}`;
