import { z } from "zod";
import { ROLES } from "../../wording/roles.ts";
import { operation } from "../operation.ts";
import { emailAddress, enrolled, newAccount } from "./shapes.ts";

const role = z.enum(ROLES);
const invitationToken = z.string().trim().max(128);

const member = z.object({
  user_id: z.string(),
  email: z.string(),
  name: z.string(),
  role,
  is_owner: z.boolean(),
  created_at: z.int(),
});

const invitation = z.object({
  id: z.string(),
  role,
  email: z.string().nullable(),
  created_at: z.int(),
  expires_at: z.int(),
});

export const listMembers = operation({
  route: "GET /v1/tenants/me/members",
  summary: "List the tenant's members, oldest first",
  access: "user",
  response: z.object({ items: z.array(member), total: z.int() }),
});

export const updateMember = operation({
  route: "PATCH /v1/tenants/me/members/{member}",
  summary: "Change the role of a member, given by user id or email",
  access: "admin",
  body: z.object({ role }),
  response: member,
});

export const removeMember = operation({
  route: "DELETE /v1/tenants/me/members/{member}",
  summary: "Remove a member, and revoke their logins and the keys and invitations that they made",
  access: "admin",
});

export const createInvitation = operation({
  route: "POST /v1/tenants/me/invitations",
  summary: "Make a link that lets one person join; it is shown once",
  access: "admin",
  body: z.object({
    role: role.default("user"),
    /** Only this address may accept. */
    email: emailAddress.optional(),
    expires_in_hours: z.number().positive().max(720).default(168),
  }),
  status: 201,
  response: invitation.extend({ url: z.string(), token: z.string() }),
});

export const listInvitations = operation({
  route: "GET /v1/tenants/me/invitations",
  summary: "List open invitations",
  access: "admin",
  response: z.object({ items: z.array(invitation), total: z.int() }),
});

export const revokeInvitation = operation({
  route: "DELETE /v1/tenants/me/invitations/{invitation_id}",
  summary: "Revoke an invitation",
  access: "admin",
});

export const previewInvitation = operation({
  route: "POST /v1/invitations/preview",
  summary: "Show what an invitation is for, without using it",
  access: "public",
  body: z.object({ token: invitationToken }),
  response: invitation.extend({ tenant_name: z.string(), invited_by: z.string() }),
});

export const acceptInvitation = operation({
  route: "POST /v1/invitations/accept",
  summary: "Join a tenant with an invitation, which is used up",
  access: "public",
  body: newAccount.extend({ token: invitationToken }),
  status: 201,
  response: enrolled,
});
