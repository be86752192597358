import type { ResponseFor } from "../../src/api/client-types.ts";
import type { AgentSummary } from "../client/agents.ts";
import { listed } from "../output/format.ts";
import { done, type Line, next, warning } from "../output/print.ts";
import { bold } from "../output/text.ts";

type Stored = ResponseFor<"POST /v1/workspaces/{workspace_id}/credentials">;

export function storedLines({
  name,
  status,
  hosts,
  fields,
  secret_fields = [],
  kept,
  dropped,
}: Stored): Line[] {
  const reach = hosts.length > 0 ? `, for ${hosts.join(", ")}.` : ". No tool can send it anywhere.";
  const isForTools = !fields.includes("provider") && fields.some((field) => field !== "webhook_secret");
  const groups = {
    Secret: secret_fields,
    "Not secret": fields.filter((field) => !secret_fields.includes(field)),
    Kept: kept,
    Erased: dropped,
  };
  return [
    done(status === "stored" ? "Stored " : "Changed ", bold(name), reach),
    ...Object.entries(groups).map(([label, names]) => names.length > 0 && `  ${label}: ${names.join(", ")}`),
    isForTools &&
      hosts.length === 0 &&
      next("for an agent's calls, store it again with `--force --host <host>`."),
  ];
}

/** A secret that is stored under a misspelt name or field is never used. */
export function misspellingWarnings({ name, status, fields }: Stored, others: { name: string }[]): Line[] {
  const similar =
    status === "stored" && others.find((other) => other.name.toLowerCase() === name.toLowerCase());
  const field = !fields.includes("webhook_secret") && fields.find((each) => /^webhook.?secret$/i.test(each));
  return [
    similar &&
      warning(`${similar.name} is another credential, and is unchanged: letter case counts in a name.`),
    !!field &&
      warning(`Deliveries are checked with \`webhook_secret\`, not \`${field}\`. Store it under that name.`),
  ];
}

export function missingCredentialsWarning({ name, missing_credentials: missing }: AgentSummary): Line {
  return (
    missing.length > 0 &&
    warning(
      `${name} needs ${listed(missing)}, which the vault lacks. Run \`zombiectl credential add ${missing[0]}\`.`,
    )
  );
}
