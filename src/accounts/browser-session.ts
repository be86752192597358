import { createHmac } from "node:crypto";
import { and, eq, gt, isNull, or } from "drizzle-orm";
import { parse, serialize } from "hono/utils/cookie";
import { Problem } from "../errors/problem.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { isSameSecret } from "../text/sha256.ts";
import { keyedHash, type Signer } from "./secrets.ts";
import { browserSessions, type Member, members, refreshTokens, users } from "./tables.ts";

export const SESSION_SECONDS = 7 * 24 * 3600;

/** Someone whose browser is signed in. Through an issuer, that can come before being a member. */
export interface Visitor {
  userId: string;
  email: string;
  member: Member | null;
  sessionId: string;
  /** Set when a terminal's sign-in link made the session. */
  deviceId: string | null;
}

/** What better-auth writes the cookie with, and what it is read with here, without loading better-auth. */
export function cookieSettings(signer: Signer, request: Request) {
  const secure = request.url.startsWith("https:");
  // `__Host-` stops a sibling host, such as another Worker on workers.dev, from planting the cookie.
  return { secure, prefix: secure ? "__Host-zombie" : "zombie", secret: keyedHash(signer, "cookies") };
}

export function refuseOtherOrigin(): never {
  throw new Problem("UZ-AUTH-001", "A browser session works only from this deployment's own pages.", {
    hint: "From anywhere else, send a bearer token.",
  });
}

export function isFromOwnOrigin(request: Request): boolean {
  return request.headers.get("origin") === new URL(request.url).origin;
}

/** better-auth's cookie is the session's token, a dot, and the token's HMAC. */
function signed(token: string, secret: string): string {
  return `${token}.${createHmac("sha256", secret).update(token).digest("base64")}`;
}

/** The `Set-Cookie` for a session that better-auth did not make. */
export function sessionCookie(signer: Signer, request: Request, token: string): string {
  const { prefix, secret, secure } = cookieSettings(signer, request);
  return serialize(`${prefix}.session_token`, signed(token, secret), {
    path: "/",
    httpOnly: true,
    sameSite: "Lax",
    secure,
    maxAge: SESSION_SECONDS,
  });
}

function sessionTokenOf(signer: Signer, request: Request): string | undefined {
  const { prefix, secret } = cookieSettings(signer, request);
  const name = `${prefix}.session_token`;
  const cookie = parse(request.headers.get("cookie") ?? "", name)[name] ?? "";
  const [token = ""] = cookie.split(".");
  return isSameSecret(cookie, signed(token, secret)) ? token : undefined;
}

export async function visitorOf(env: Env, request: Request): Promise<Visitor | undefined> {
  const token = sessionTokenOf(env, request);
  if (!token) return undefined;

  // Browsers attach cookies to other sites' requests too, and a WebSocket is not subject to CORS.
  const onlyReads = ["GET", "HEAD"].includes(request.method) && !request.headers.has("upgrade");
  if (!onlyReads && !isFromOwnOrigin(request)) refuseOtherOrigin();

  return database(env)
    .select({
      userId: users.id,
      email: users.email,
      member: members,
      sessionId: browserSessions.id,
      deviceId: browserSessions.deviceId,
    })
    .from(browserSessions)
    .innerJoin(users, eq(users.id, browserSessions.userId))
    .leftJoin(members, eq(members.userId, users.id))
    .leftJoin(refreshTokens, eq(refreshTokens.id, browserSessions.deviceId))
    .where(
      and(
        eq(browserSessions.token, token),
        gt(browserSessions.expiresAt, new Date()),
        or(isNull(browserSessions.deviceId), gt(refreshTokens.expiresAt, Date.now())),
      ),
    )
    .get();
}
