import { textAt } from "../fields.ts";
import { standardScheme } from "../schemes/standard.ts";
import { tokenScheme } from "../schemes/token.ts";
import type { Sender } from "./sender.ts";

const EVENT = "x-gitlab-event";
const DELIVERY = "idempotency-key";

const token = tokenScheme("x-gitlab-token");

export const gitlab: Sender = {
  name: "gitlab",
  setup:
    "In the project's Settings > Webhooks, add the URL, with `webhook_secret` as Secret token (or store GitLab's signing token as `webhook_secret`).",
  scheme: {
    ...token,
    // A hook can have a secret token, a signing token or both, and the stored secret may be either.
    async verify(headers, signing) {
      const fault = await token.verify(headers, signing);
      return fault && headers["webhook-signature"] ? standardScheme.verify(headers, signing) : fault;
    },
  },
  eventHeaders: [EVENT],
  disablesFailingHooks: true,

  event({ headers, payload }) {
    // "Merge Request Hook" becomes `merge_request`. It differs from `object_kind` for jobs, whose kind is `build`.
    const hook = headers[EVENT]
      ?.toLowerCase()
      .replace(/ hook$/, "")
      .replaceAll(" ", "_");
    const action =
      textAt(payload, "object_attributes", "action") ??
      textAt(payload, "object_attributes", "status") ??
      textAt(payload, "build_status") ??
      textAt(payload, "status");
    return {
      type: textAt(payload, "object_kind") ?? hook,
      action,
      aliases: [hook && action ? `${hook}.${action}` : hook],
    };
  },
  dedupeKey: ({ headers }) => headers[DELIVERY] ?? headers["webhook-id"],
  imitate: ({ id, event }) => ({
    headers: { [DELIVERY]: id, ...(event && { [EVENT]: event.replace(/\..*/, "") }) },
  }),
};
