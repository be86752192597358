import { expect, it } from "vitest";
import { browserOf, invite, newAdmin, newAgent, newMember, ok, outcomeOf, ownerToken } from "./people.ts";

const setRole = (by, { email }, role) =>
  outcomeOf(`PATCH /v1/tenants/me/members/${email}`, { as: by.token, body: { role } });
const remove = (by, { user_id }) => outcomeOf(`DELETE /v1/tenants/me/members/${user_id}`, { as: by.token });
const preview = ({ token }) => outcomeOf("POST /v1/invitations/preview", { body: { token } });
const newKey = async ({ token }) =>
  (await ok("POST /v1/api-keys", { as: token, body: { key_name: "ci" } })).key;

it("lowers a member's tokens and keys at once, and voids their invitations", async () => {
  const admin = await newAdmin();
  const member = await newMember(admin, "admin");
  const [key, invitation] = [await newKey(member), await invite(member, { role: "admin" })];

  expect(await setRole(admin, member, "user")).toBe("200");
  for (const as of [member.token, key])
    expect(await outcomeOf("GET /v1/api-keys", { as })).toBe("403 UZ-AUTH-009");
  expect(await preview(invitation)).toBe("403 UZ-ACCOUNT-003");
});

it("gives a raised role to new tokens only", async () => {
  const admin = await newAdmin();
  const member = await newMember(admin, "user");
  await setRole(admin, member, "operator");
  expect(await ok("GET /v1/me", { as: member.token })).toMatchObject({ role: "user" });
  expect(await ok("GET /v1/me", { headers: await browserOf(member) })).toMatchObject({ role: "operator" });
});

it("ends all that a removed member held, down to keys made with their keys", async () => {
  const admin = await newAdmin();
  const member = await newMember(admin, "admin");
  const [headers, key, invitation] = [await browserOf(member), await newKey(member), await invite(member)];
  const child = await ok("POST /v1/api-keys", { as: key, body: { key_name: "child" } });
  const agentKey = await ok(`POST /v1/workspaces/${admin.workspace_id}/agent-keys`, {
    as: key,
    body: { zombie_id: await newAgent(admin, "triage"), name: "bot" },
  });

  expect(await remove(admin, member)).toBe("204");
  expect(await outcomeOf("GET /v1/me", { as: member.token })).toBe("401 UZ-AUTH-002");
  expect(await outcomeOf("GET /v1/me", { headers })).toBe("401 UZ-AUTH-002");
  for (const as of [key, child.key]) expect(await outcomeOf("GET /v1/me", { as })).toBe("401 UZ-APIKEY-004");
  expect(await outcomeOf("GET /v1/me", { as: agentKey.key })).toBe("401 UZ-APIKEY-001");
  expect(await preview(invitation)).toBe("403 UZ-ACCOUNT-003");
  expect(await ok("GET /v1/api-keys", { as: admin.token })).toMatchObject({
    items: [{ active: false }, { active: false }],
  });
});

it("keeps the last admin, with their keys and invitations", async () => {
  const admin = await newAdmin();
  await newMember(admin, "operator");
  const [key, invitation] = [await newKey(admin), await invite(admin)];
  expect(await setRole(admin, admin, "operator")).toBe("409 UZ-ACCOUNT-005");
  expect(await remove(admin, admin)).toBe("409 UZ-ACCOUNT-005");
  expect(await ok("GET /v1/me", { as: key })).toMatchObject({ role: "admin" });
  expect(await preview(invitation)).toBe("200");
});

it("keeps one admin when two step down at once", async () => {
  const first = await newAdmin();
  const second = await newMember(first, "admin");
  const outcomes = await Promise.all([first, second].map((admin) => setRole(admin, admin, "user")));
  expect(outcomes.sort()).toEqual(["200", "409 UZ-ACCOUNT-005"]);
});

it("protects the owner from the other admins, and gives the owner's keys no ownership", async () => {
  const token = await ownerToken();
  const { id, email } = await ok("GET /v1/me", { as: token });
  const admin = await newMember({ token }, "admin");
  expect(await setRole(admin, { email }, "user")).toBe("409 UZ-ACCOUNT-005");
  expect(await remove(admin, { user_id: id })).toBe("409 UZ-ACCOUNT-005");
  expect(await ok("GET /v1/me", { as: await newKey({ token }) })).toMatchObject({
    role: "admin",
    is_owner: false,
  });
});

it("finds no member of another tenant", async () => {
  const [admin, stranger] = [await newAdmin(), await newAdmin()];
  const member = await newMember(admin, "user");
  expect(await setRole(stranger, member, "admin")).toBe("404 UZ-ACCOUNT-004");
  expect(await remove(stranger, member)).toBe("404 UZ-ACCOUNT-004");
});

it("a grant's nonce ends with the role of the operator who read it", async () => {
  const admin = await newAdmin();
  const operator = await newMember(admin, "operator");
  const id = await newAgent(admin, "asker");
  const agent = `/v1/workspaces/${admin.workspace_id}/zombies/${id}`;
  await ok(`POST ${agent}/integration-requests`, {
    as: admin.token,
    body: { service: "slack", reason: "To post." },
  });
  const readBy = async ({ token }) => (await ok(`GET ${agent}/integration-grants`, { as: token })).items[0];
  const decide = ({ grant_id, nonce }) =>
    outcomeOf(`POST /v1/webhooks/${id}/grant-approval`, { body: { grant_id, nonce, decision: "denied" } });
  const kept = await readBy(operator);
  await ok(`DELETE /v1/tenants/me/members/${operator.user_id}`, { as: admin.token });

  expect(await decide(kept)).toBe("401 UZ-APPROVAL-003");
  expect(await decide({ ...kept, nonce: kept.nonce.replace(operator.user_id, admin.user_id) })).toBe(
    "401 UZ-APPROVAL-003",
  );
  expect(await decide(await readBy(admin))).toBe("200");
});
