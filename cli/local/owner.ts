import { OWNER } from "../../src/accounts/principal.ts";
import { keyedHash, type Signer } from "../../src/accounts/secrets.ts";
import { signToken } from "../../src/accounts/tokens.ts";
import type { RequestFor, ResponseFor } from "../../src/api/client-types.ts";

const TOKEN_LIFETIME_SECONDS = 30 * 24 * 3600;

/** What the local owner signs in with in a browser. */
export function ownerSignIn(secrets: Signer): { email: string; password: string } {
  return { email: "owner@zombie-edge.localhost", password: keyedHash(secrets, "local owner").slice(0, 24) };
}

async function bodyOf<Body>(response: Response): Promise<Body> {
  if (!response.ok) {
    throw new Error(`The local platform answered ${response.url} with ${await response.text()}`);
  }
  return (await response.json()) as Body;
}

/**
 * Sets the local platform's owner up if it has none, and signs a long-lived token for them.
 * The Worker has no development mode: this works because the CLI holds the platform's secrets.
 */
export async function ensureOwner({
  apiUrl,
  secrets,
}: {
  apiUrl: string;
  secrets: Signer & { SETUP_SECRET: string };
}): Promise<{ token: string; workspaceId: string }> {
  const { token } = await signToken(
    secrets,
    { ...OWNER, role: "admin" },
    { origin: apiUrl, lifetimeSeconds: TOKEN_LIFETIME_SECONDS },
  );
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const get = (path: string) => fetch(new URL(path, apiUrl), { headers });
  const post = (path: string, body: object) =>
    fetch(new URL(path, apiUrl), { method: "POST", headers, body: JSON.stringify(body) });

  const account: RequestFor<"POST /v1/setup">["body"] = {
    ...ownerSignIn(secrets),
    name: "Local owner",
    setup_secret: secrets.SETUP_SECRET,
  };
  const setUp = await post("/v1/setup", account);
  const wasSetUp = setUp.status === 409;
  if (!wasSetUp) await bodyOf(setUp);

  const { items } = await bodyOf<ResponseFor<"GET /v1/tenants/me/workspaces">>(
    await get("/v1/tenants/me/workspaces"),
  );
  if (items[0]) return { token, workspaceId: items[0].id };
  const created = await bodyOf<ResponseFor<"POST /v1/workspaces">>(await post("/v1/workspaces", {}));
  return { token, workspaceId: created.workspace_id };
}
