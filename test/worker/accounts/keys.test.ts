import { env } from "cloudflare:workers";
import { describe, expect, it, vi } from "vitest";
import { newAdmin, newAgent, newMember, ok, outcomeOf, skipAhead, wholeDatabase } from "./people.ts";

const create = ({ token }, key_name, more) =>
  ok("POST /v1/api-keys", { as: token, body: { key_name, ...more } });

describe("a tenant API key", () => {
  it("is shown once, works as its maker's role, and is revoked and then deleted", async () => {
    const admin = await newAdmin();
    const as = admin.token;
    const { id, key } = await create(admin, "ci");
    expect(key).toMatch(/^zmb_t_[0-9a-f]{64}$/);
    expect(await wholeDatabase()).not.toContain(key.slice(6));
    expect(await ok("GET /v1/me", { as: key })).toMatchObject({ kind: "tenant_key", id, role: "admin" });

    const path = `/v1/api-keys/${id}`;
    expect(await outcomeOf("POST /v1/api-keys", { as, body: { key_name: "ci" } })).toBe("409 UZ-APIKEY-005");
    expect(await outcomeOf(`DELETE ${path}`, { as })).toBe("409 UZ-APIKEY-008");
    expect(await ok(`PATCH ${path}`, { as, body: { active: false } })).toMatchObject({ id, active: false });
    expect(await outcomeOf("GET /v1/me", { as: key })).toBe("401 UZ-APIKEY-004");
    expect(await outcomeOf(`PATCH ${path}`, { as, body: { active: false } })).toBe("409 UZ-APIKEY-006");
    expect(await outcomeOf(`PATCH ${path}`, { as, body: { active: true } })).toBe("409 UZ-APIKEY-007");
    await ok("DELETE /v1/api-keys/ci", { as });
    expect(await outcomeOf("GET /v1/me", { as: key })).toBe("401 UZ-APIKEY-001");
  });

  it("never has a role above its maker's", async () => {
    const operator = await newMember(await newAdmin(), "operator");
    expect(await create(operator, "same")).toMatchObject({ role: "operator" });
    expect(
      await ok("GET /v1/me", { as: (await create(operator, "low", { role: "user" })).key }),
    ).toMatchObject({ role: "user" });
    const body = { key_name: "high", role: "admin" };
    expect(await outcomeOf("POST /v1/api-keys", { as: operator.token, body })).toBe("403 UZ-AUTH-009");
  });

  it("is listed in pages, in the order asked for, to its own tenant", async () => {
    const [admin, stranger] = [await newAdmin(), await newAdmin()];
    for (const name of ["b", "c", "a"]) await create(admin, name);
    const { id } = await create(stranger, "theirs");
    const names = async (query) =>
      (await ok(`GET /v1/api-keys?${query}`, { as: admin.token })).items.map(({ key_name }) => key_name);
    expect(await names("")).toEqual(["a", "c", "b"]);
    expect(await names("sort=key_name&page_size=2&page=2")).toEqual(["c"]);
    expect(await outcomeOf(`PATCH /v1/api-keys/${id}`, { as: admin.token, body: { active: false } })).toBe(
      "404 UZ-APIKEY-003",
    );
  });

  it("notes its use at most every five minutes", async () => {
    const admin = await newAdmin();
    const { key } = await create(admin, "ci");
    const lastUsed = async () => (await ok("GET /v1/api-keys", { as: admin.token })).items[0].last_used_at;
    expect(await lastUsed()).toBeNull();
    await ok("GET /v1/me", { as: key });
    const first = await vi.waitUntil(lastUsed);
    skipAhead(290);
    await ok("GET /v1/me", { as: key });
    expect(await lastUsed()).toBe(first);
    skipAhead(20);
    await ok("GET /v1/me", { as: key });
    await expect.poll(lastUsed).toBeGreaterThan(first);
  });

  it("is refused past a thousand in one tenant", async () => {
    const admin = await newAdmin();
    await env.DB.prepare(
      `with recursive n(i) as (select 1 union all select i + 1 from n where i < 1000)
       insert into tenant_keys (id, hash, created_at, tenant_id, name, description, role, created_by)
       select i, i, 0, ?, i, '', 'user', '' from n`,
    )
      .bind(admin.tenant_id)
      .run();
    expect(await outcomeOf("POST /v1/api-keys", { as: admin.token, body: { key_name: "x" } })).toBe(
      "409 UZ-ACCOUNT-005",
    );
  });
});

describe("an agent key", () => {
  async function withKey() {
    const admin = await newAdmin();
    const workspace = `/v1/workspaces/${admin.workspace_id}`;
    const agent = `${workspace}/zombies/${await newAgent(admin, "triage")}`;
    const add = (body) => ok(`POST ${workspace}/agent-keys`, { as: admin.token, body });
    return { as: admin.token, workspace, agent, add, ...(await add({ zombie_id: "triage", name: "bot" })) };
  }

  it("is shown once, reads its agent, and stops when deleted", async () => {
    const { as, workspace, agent, key, agent_id } = await withKey();
    expect(key).toMatch(/^zmb_[0-9a-f]{64}$/);
    const listed = await ok(`GET ${workspace}/agent-keys`, { as });
    expect(listed).toMatchObject({ total: 1, items: [{ agent_id, name: "bot", description: "" }] });
    expect(JSON.stringify(listed) + (await wholeDatabase())).not.toContain(key.slice(4));
    await ok(`GET ${agent}/events`, { as: key });

    await ok(`DELETE ${workspace}/agent-keys/bot`, { as });
    expect(await outcomeOf(`GET ${agent}/events`, { as: key })).toBe("401 UZ-APIKEY-001");
    expect(await outcomeOf(`DELETE ${workspace}/agent-keys/${agent_id}`, { as })).toBe("404 UZ-AGENT-001");
  });

  it("is not deleted by a name that two keys have", async () => {
    const { as, workspace, add } = await withKey();
    await add({ zombie_id: "triage", name: "bot" });
    expect(await outcomeOf(`DELETE ${workspace}/agent-keys/bot`, { as })).toBe("400 UZ-REQ-001");
  });

  it("cannot be made for, or deleted from, another tenant's agent", async () => {
    const [{ zombie_id, agent_id }, { as, workspace }] = [await withKey(), await withKey()];
    expect(await outcomeOf(`POST ${workspace}/agent-keys`, { as, body: { zombie_id, name: "x" } })).toBe(
      "404 UZ-ZMB-009",
    );
    expect(await outcomeOf(`DELETE ${workspace}/agent-keys/${agent_id}`, { as })).toBe("404 UZ-AGENT-001");
  });

  it("goes with its agent, and with its workspace", async () => {
    const [first, second] = [await withKey(), await withKey()];
    await ok(`PATCH ${first.agent}`, { as: first.as, body: { status: "killed" } });
    await ok(`DELETE ${first.agent}`, { as: first.as });
    await ok(`DELETE ${second.workspace}`, { as: second.as });
    for (const { agent, key } of [first, second]) {
      expect(await outcomeOf(`GET ${agent}/events`, { as: key })).toBe("401 UZ-APIKEY-001");
    }
  });
});
