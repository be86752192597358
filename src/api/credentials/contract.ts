import { z } from "zod";
import { operation } from "../operation.ts";

const credential = z.object({
  name: z.string(),
  created_at: z.int(),
  /** When it was last rotated. */
  updated_at: z.int(),
  /** The hosts that it may be sent to. */
  hosts: z.array(z.string()),
  fields: z.array(z.string()),
});

export const storeCredential = operation({
  route: "POST /v1/workspaces/{workspace_id}/credentials",
  summary: "Seal a credential, replacing any of that name unless `overwrite` is false",
  access: "operator",
  body: z.object({
    name: z.string().regex(/^[\w-]{1,64}$/, "must be 1 to 64 letters, digits, hyphens or underscores"),
    data: z.unknown(),
    overwrite: z.boolean().default(true),
  }),
  status: 201,
  response: z.object({
    name: z.string(),
    status: z.enum(["stored", "overwritten", "skipped"]),
    hosts: z.array(z.string()),
  }),
});

export const listCredentials = operation({
  route: "GET /v1/workspaces/{workspace_id}/credentials",
  summary: "List credentials, without their values",
  access: "operator",
  response: z.object({ credentials: z.array(credential) }),
});

export const deleteCredential = operation({
  route: "DELETE /v1/workspaces/{workspace_id}/credentials/{name}",
  summary: "Erase a credential",
  access: "operator",
});
