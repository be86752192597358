export const ROLES = ["user", "operator", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** Who is calling. */
export interface Principal {
  kind: "person" | "tenant_key" | "agent_key";
  /** The user's id, or the key's. */
  id: string;
  tenantId: string;
  role: Role;
  /** The deployment's owner, who is above every tenant role. */
  isOwner: boolean;
  /** Set when the token is confined to one workspace. */
  workspaceId?: string;
  /** Set for an agent key: the one agent that it may reach. */
  zombieId?: string;
}
