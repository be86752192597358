type Entry = readonly [status: number, title: string, nextStep: string];

/** Every error that the platform reports. Callers branch on the code, never on the wording. */
export const ERRORS = {
  "UZ-REQ-001": [400, "Invalid request", "Correct the request and send it again."],
  "UZ-REQ-002": [413, "Request too large", "Send a body of at most 2 MiB."],
  "UZ-REQ-003": [404, "No such route", "Look up the method and path in /openapi.json."],
  "UZ-REQ-004": [429, "Too many requests", "Wait for the time in Retry-After, then try again."],
  "UZ-REQ-005": [422, "Idempotency key reused", "Use a new Idempotency-Key for each distinct request."],
  "UZ-REQ-006": [425, "Request still in progress", "Send it again in a moment, with the same key."],

  "UZ-AUTH-001": [403, "Forbidden", "Run `zombiectl workspace list` to see what this login can reach."],
  "UZ-AUTH-002": [401, "Missing or invalid token", "Run `zombiectl login`."],
  "UZ-AUTH-003": [401, "Token expired", "Run `zombiectl login`."],
  "UZ-AUTH-004": [503, "Sign-in service unavailable", "Try again, and check the OIDC issuer's status."],
  "UZ-AUTH-005": [404, "Login session not found", "Run `zombiectl login` again."],
  "UZ-AUTH-006": [401, "Login session expired", "Run `zombiectl login` again."],
  "UZ-AUTH-009": [403, "Role too low", "Ask an admin of your tenant for a higher role."],
  "UZ-AUTH-010": [403, "Unknown role", "Give the token one of the roles user, operator or admin."],
  "UZ-AUTH-011": [400, "Wrong verification code", "Type the six digits that the browser shows."],
  "UZ-AUTH-012": [410, "Login session already used", "Run `zombiectl login` again."],
  "UZ-AUTH-013": [410, "Login session aborted", "Run `zombiectl login` again."],
  "UZ-AUTH-014": [410, "Login session not approved", "Approve the login in the browser first."],
  "UZ-AUTH-015": [409, "Login session already approved", "Type the code into the terminal."],
  "UZ-AUTH-016": [400, "Invalid public key", "Send a P-256 key as SPKI DER in base64url."],
  "UZ-AUTH-017": [400, "Invalid token name", "Use a name of 1 to 64 printable characters."],
  "UZ-AUTH-018": [400, "Malformed verification code", "Send exactly six digits."],
  "UZ-AUTH-019": [400, "Invalid ciphertext", "Send the sealed token in base64url."],
  "UZ-AUTH-020": [400, "Invalid nonce", "Send 12 bytes in base64url."],

  "UZ-ACCOUNT-001": [403, "Wrong set-up secret", "Use the deployment's SETUP_SECRET."],
  "UZ-ACCOUNT-002": [409, "Already set up", "Sign in, or ask the owner for an invitation."],
  "UZ-ACCOUNT-003": [403, "Invitation needed", "Ask an admin for a new invitation."],
  "UZ-ACCOUNT-004": [
    404,
    "Member not found",
    "Run `zombiectl member list`. To withdraw an invitation, use `zombiectl member uninvite`.",
  ],
  "UZ-ACCOUNT-005": [409, "Account conflict", "Run `zombiectl member list` to see who holds which role."],
  "UZ-ACCOUNT-006": [401, "Wrong email or password", "Check both and try again."],
  "UZ-ACCOUNT-007": [404, "Invitation not found", "List the open invitations to find its id."],
  "UZ-ACCOUNT-008": [401, "Sign-in link not valid", "Sign in, or run `zombiectl open` for a new link."],
  "UZ-ACCOUNT-009": [
    401,
    "Reset link not valid",
    "Ask an admin for a new link. The owner runs `zombiectl recover`.",
  ],

  "UZ-APIKEY-001": [401, "Unknown API key", "Check the key, or create a new one."],
  "UZ-APIKEY-003": [404, "API key not found", "Run `zombiectl key list`."],
  "UZ-APIKEY-004": [401, "API key revoked", "Create a new key."],
  "UZ-APIKEY-005": [409, "API key name taken", "Choose another name."],
  "UZ-APIKEY-006": [409, "API key already revoked", "Delete it if you no longer need its record."],
  "UZ-APIKEY-007": [409, "API key cannot be reactivated", "Create a new key."],
  "UZ-APIKEY-008": [409, "API key still active", "Revoke the key before you delete it."],
  "UZ-AGENT-001": [404, "Agent key not found", "Run `zombiectl agent list`."],

  "UZ-TRUST-001": [
    403,
    "Job not trusted",
    "Compare the job with `zombiectl trust list`. A repository that was made again under its old name needs a new trust.",
  ],
  "UZ-TRUST-002": [404, "Trust not found", "Run `zombiectl trust list`."],

  "UZ-WORKSPACE-001": [404, "Workspace not found", "Run `zombiectl workspace list`."],
  "UZ-WORKSPACE-002": [409, "Workspace name taken", "Choose another name."],

  "UZ-ZMB-001": [
    402,
    "Budget reached",
    "Raise the budget in TRIGGER.md and install again, or wait for it to free up.",
  ],
  "UZ-ZMB-002": [500, "Run timed out", "Tighten SKILL.md, or raise `timeout` in TRIGGER.md."],
  "UZ-ZMB-003": [424, "Credential missing", "Store it with `zombiectl credential add <name> --data=@-`."],
  "UZ-ZMB-006": [409, "Agent name taken", "Choose another name, or update that agent."],
  "UZ-ZMB-008": [400, "Invalid bundle", "Fix the listed lines, then run `zombiectl validate`."],
  "UZ-ZMB-009": [404, "Agent not found", "Run `zombiectl list`."],
  "UZ-ZMB-010": [409, "Invalid state change", "Run `zombiectl status` to see the agent's state."],
  "UZ-ZMB-011": [400, "Bundle names differ", "Give SKILL.md and TRIGGER.md the same `name`."],
  "UZ-ZMB-012": [404, "Event not found", "Run `zombiectl events <agent>`."],
  "UZ-ZMB-013": [429, "Inbox full", "Send it again later; `zombiectl status` shows the backlog."],
  "UZ-ZMB-014": [404, "Version not found", "Run `zombiectl versions <agent>`."],
  "UZ-ZMB-015": [409, "Event cannot be replayed", "Fix the cause, and have the sender deliver it again."],

  "UZ-APPLY-001": [409, "Another apply is under way", "Wait for it to end, then apply again."],
  "UZ-APPLY-002": [
    409,
    "Plan out of date",
    "Run `zombiectl apply` again; it goes on from what is installed.",
  ],
  "UZ-ZMB-016": [409, "Event cannot be retried", "Run `zombiectl retry <agent> --dry-run` to see which can."],

  "UZ-RUN-001": [409, "Run killed", "Delete the agent and install it again to start over."],
  "UZ-RUN-002": [
    500,
    "Model repeats itself",
    "Read the trail, and tell SKILL.md what to do when that call fails.",
  ],
  "UZ-RUN-003": [500, "Too many continuations", "A person should take over; consider splitting the job."],
  "UZ-RUN-004": [500, "Run keeps crashing", "Report the event id; the agent has moved on to its next event."],
  "UZ-RUN-005": [500, "Required call not made", "Read the trail to see why the call was skipped or failed."],
  "UZ-RUN-006": [
    502,
    "Outcome unknown",
    "Check at the service whether the call took effect; it was not repeated.",
  ],
  "UZ-RUN-007": [
    503,
    "Run could not be dispatched",
    "Check the deployment's logs; the event is kept and retried.",
  ],
  "UZ-RUN-008": [
    409,
    "Chain not followed",
    "Check `chain` in TRIGGER.md, and that the target is installed and active.",
  ],
  "UZ-RUN-009": [409, "Call never made", "If it is still wanted, have someone at hand to approve it."],
  "UZ-RUN-010": [503, "Waiting for the model provider", "Nothing is lost: the events run when it is back."],
  "UZ-RUN-011": [409, "A write needs approval", "Check at the service, then approve or deny it."],

  "UZ-INCIDENT-001": [404, "Unknown incident", "Run `zombiectl incident list`."],
  "UZ-INCIDENT-002": [
    409,
    "No diagnosis yet",
    "Wait for its run to end; `zombiectl incident show` says where it stands.",
  ],

  "UZ-WH-001": [404, "Unknown webhook URL", "Compare the URL with the one that `zombiectl install` prints."],
  "UZ-WH-002": [
    400,
    "Malformed delivery",
    "Send a JSON body, with the headers that this sender normally adds.",
  ],
  "UZ-WH-003": [403, "Agent not active", "Run `zombiectl resume <agent>`, then `zombiectl retry <agent>`."],
  "UZ-WH-010": [
    401,
    "Wrong signature",
    "Give the sender and the credential's `webhook_secret` the same value.",
  ],
  "UZ-WH-011": [401, "Stale delivery", "Check the sender's clock, then send a fresh delivery."],
  "UZ-WH-020": [
    401,
    "No webhook secret",
    "Store `webhook_secret` with `zombiectl credential add <source> --data=@-`.",
  ],
  "UZ-WH-030": [413, "Delivery too large", "Send a body of at most 1 MiB."],
  "UZ-WH-040": [
    422,
    "Filter failed",
    "Guard optional fields with has(), or convert a field's type, then install again.",
  ],
  "UZ-WH-050": [
    503,
    "Amazon SNS unreachable",
    "SNS sends the message again. For a subscription, request confirmation again.",
  ],
  "UZ-WH-060": [504, "Sender has gone silent", "Read the sender's delivery log."],
  "UZ-WH-061": [500, "Held delivery given up", "Send it again from the sender's delivery log."],

  "UZ-VAULT-001": [400, "Invalid credential", "Send a JSON object with at least one field."],
  "UZ-VAULT-002": [400, "Credential too large", "Keep a credential to 4 KiB."],
  "UZ-VAULT-003": [
    500,
    "Credential cannot be opened",
    "Restore that master key from its backup, or store the credential again.",
  ],
  "UZ-VAULT-004": [
    409,
    "Stored fields cannot be kept",
    "Give the credential's secrets again, or replace it whole.",
  ],

  "UZ-CRED-003": [
    424,
    "No model key",
    "Set FIREWORKS_API_KEY (or another provider's key) on the deployment, or run `zombiectl tenant provider set`.",
  ],
  "UZ-PROVIDER-001": [400, "Provider credential not named", "Pass `--credential <name>`."],
  "UZ-PROVIDER-002": [
    400,
    "Provider credential not found",
    "Store it with `zombiectl credential add <name> --data=@-`.",
  ],
  "UZ-PROVIDER-003": [400, "Provider credential incomplete", "Give it `provider`, `api_key` and `model`."],
  "UZ-PROVIDER-004": [
    400,
    "Model has no price",
    "Add `input_price` and `output_price` (dollars per million tokens) to the provider credential.",
  ],
  "UZ-PROVIDER-005": [502, "Model provider unavailable", "Check the provider's status."],
  "UZ-PROVIDER-006": [
    502,
    "Model provider refused the request",
    "Check the provider's key, credit and model name.",
  ],
  "UZ-PROVIDER-007": [
    502,
    "Context too large for the model",
    "Shorten SKILL.md, or lower `context.context_cap_tokens`.",
  ],
  "UZ-PROVIDER-008": [400, "Model not served", "Name a model that the provider still serves."],
  "UZ-PROVIDER-009": [
    502,
    "Model gave no usable reply",
    "Use another model, or a server that supports its tool calls.",
  ],

  "UZ-BILLING-005": [
    402,
    "Out of credit",
    "Ask the deployment's owner to run `zombiectl billing credit <dollars>`.",
  ],
  "UZ-BILLING-006": [404, "Charge not found", "Run `zombiectl billing show`."],
  "UZ-BILLING-020": [409, "Top-ups are not set up", "Ask the deployment's owner for credit."],
  "UZ-BILLING-021": [
    502,
    "Checkout did not start",
    "Try again; if it lasts, the owner should check STRIPE_SECRET_KEY.",
  ],

  "UZ-TOOL-001": [400, "Invalid tool arguments", "Call the tool again with arguments that fit its schema."],
  "UZ-TOOL-002": [
    502,
    "Service refused the call",
    "Read the service's message, and fix the call or the credential.",
  ],
  "UZ-TOOL-003": [502, "Service unreachable", "Try again later."],
  "UZ-TOOL-004": [403, "Tool not available", "Add it under `tools` or `skills` in TRIGGER.md."],
  "UZ-TOOL-006": [403, "Call limit reached", "Raise the number under `limits` in TRIGGER.md."],
  "UZ-TOOL-007": [400, "Tool limit exceeded", "Ask for less, or remove what is no longer needed."],
  "UZ-TOOL-008": [
    403,
    "Raw write to a guarded service",
    "Use the skill's operation, or add a gate for `http_request`.",
  ],
  "UZ-TOOL-009": [422, "Evidence not found", "Quote only text and links that this run received."],
  "UZ-TOOL-010": [409, "Not in the recording", "Go on without it, or replay with `--live`."],
  "UZ-TOOL-011": [502, "MCP tools unavailable", "Check the server, and its entry under `mcp` in TRIGGER.md."],

  "UZ-FW-001": [403, "Host not allowed", "Add the host under `network.allow` in TRIGGER.md."],
  "UZ-FW-002": [
    403,
    "Address not allowed",
    "Use an https URL with a public host name, or a private host that is open.",
  ],
  "UZ-FW-003": [403, "Secret not allowed here", "Check the credential's `host` and `allow_in` fields."],
  "UZ-FW-004": [502, "Too many redirects", "Call the final URL directly."],
  "UZ-FW-005": [
    403,
    "Call holds a redacted secret",
    "Leave the secret and its marker out: describe it in words, or edit only the lines around it. To send a secret, store it as a credential; for a token that a service issues, use an `oauth2` credential.",
  ],

  "UZ-MEM-001": [403, "Memory scope denied", "An agent reads only its own memory and the workspace's."],
  "UZ-MEM-002": [404, "Memory not found", "Run `zombiectl memory list <agent>`."],
  "UZ-MEM-003": [503, "Memory unavailable", "Try again."],
  "UZ-MEM-004": [409, "Memory full", "Forget entries that are no longer needed."],

  "UZ-GRANT-001": [
    403,
    "No grant for this service",
    "Declare the service in TRIGGER.md, or request a grant.",
  ],
  "UZ-GRANT-002": [403, "Grant pending", "Approve it with `zombiectl grant approve`."],
  "UZ-GRANT-003": [403, "Grant revoked", "Restore it with `zombiectl grant approve`."],
  "UZ-GRANT-004": [404, "Grant not found", "Run `zombiectl grant list --zombie <agent>`."],
  "UZ-GRANT-005": [
    409,
    "Grant already decided",
    "Look at the grant again before you overturn that decision.",
  ],

  "UZ-APPROVAL-001": [400, "Invalid decision", "Send `action_id` and a `decision` of approve or deny."],
  "UZ-APPROVAL-002": [404, "Approval not found", "Run `zombiectl approval list`."],
  "UZ-APPROVAL-003": [
    401,
    "Decision not authenticated",
    "Sign it with the right secret, as a named approver.",
  ],
  "UZ-APPROVAL-006": [
    409,
    "Already decided",
    "Run `zombiectl approval list --status all` to see the decision.",
  ],
  "UZ-APPROVAL-007": [403, "Blocked by a gate", "See `gates` in TRIGGER.md."],

  "UZ-INTERNAL-001": [503, "Storage unavailable", "Try again in a moment."],
  "UZ-INTERNAL-002": [
    500,
    "Internal error",
    "Try again; if it persists, look up the request id in the deployment's logs.",
  ],
  "UZ-INTERNAL-004": [
    503,
    "Deployment not configured",
    "Run `zombiectl deploy`, which adds missing secrets; its `--set NAME` corrects one.",
  ],
  "UZ-INTERNAL-005": [
    503,
    "Database filling up",
    "Set HISTORY_RETENTION_DAYS, or delete agents whose history you no longer need.",
  ],
} as const satisfies Record<string, Entry>;

export type ErrorCode = keyof typeof ERRORS;

export function isErrorCode(code: unknown): code is ErrorCode {
  return Object.hasOwn(ERRORS, String(code));
}
