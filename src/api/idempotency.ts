import { and, eq, lte } from "drizzle-orm";
import type { Context } from "hono";
import type { Principal } from "../accounts/principal.ts";
import { keyedHash } from "../accounts/secrets.ts";
import { idempotentRequests as requests } from "../accounts/tables.ts";
import { Problem } from "../errors/problem.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { seal, unseal } from "../vault/seal.ts";
import type { AppEnv } from "./route.ts";

const KEPT_MS = 24 * 3_600_000;
/** After this long without an answer, the first request is taken to have died, and a repeat runs. */
const CLAIM_MS = 60_000;

interface Answer {
  status: number;
  type: string | null;
  body: string;
}

/** Where a request's answer is kept. */
interface Slot {
  key: string;
  requestHash: string;
  sealedAs: { scope: string; name: string };
}

async function slotOf({ env, req }: Context<AppEnv>, principal: Principal, header: string): Promise<Slot> {
  if (!/^[ -~]{1,255}$/.test(header)) {
    throw new Problem("UZ-REQ-001", "Idempotency-Key must be 1 to 255 printable ASCII characters.");
  }
  // With its rights, so that a narrower token cannot fetch what a wider one of the same person was given.
  const caller = [principal.id, principal.role, principal.workspaceId, principal.inBrowser];
  const key = keyedHash(env, "idempotency key", JSON.stringify([...caller, header]));
  const { pathname, search } = new URL(req.url);
  const requestHash = keyedHash(env, "request", `${req.method} ${pathname}${search}\n${await req.text()}`);
  return { key, requestHash, sealedAs: { scope: principal.tenantId, name: `idempotency/${key}` } };
}

async function replay(env: Env, { key, requestHash, sealedAs }: Slot): Promise<Response> {
  const first = await database(env).select().from(requests).where(eq(requests.key, key)).get();
  if (first && first.requestHash !== requestHash) {
    throw new Problem("UZ-REQ-005", "This Idempotency-Key was already used for a different request.");
  }
  if (!first?.sealedAnswer) {
    throw new Problem("UZ-REQ-006", "The first request with this Idempotency-Key is still being answered.", {
      retryAfterSeconds: 1,
    });
  }
  const { status, type, body }: Answer = JSON.parse(await unseal(env, sealedAs, first.sealedAnswer));
  const headers = { "idempotent-replayed": "true", ...(type && { "content-type": type }) };
  return new Response(body || null, { status, headers });
}

/**
 * Answers a request at most once per `Idempotency-Key`. Only successes are remembered:
 * after a failure the same key may be sent again.
 */
export async function idempotently(
  http: Context<AppEnv>,
  principal: Principal,
  answer: () => Promise<Response>,
): Promise<Response> {
  const header = http.req.header("idempotency-key");
  if (header === undefined) return answer();
  const { env } = http;
  const db = database(env);
  const slot = await slotOf(http, principal, header);

  const now = Date.now();
  const claim = {
    key: slot.key,
    requestHash: slot.requestHash,
    sealedAnswer: null,
    expiresAt: now + CLAIM_MS,
  };
  const { meta } = await db
    .insert(requests)
    .values(claim)
    .onConflictDoUpdate({ target: requests.key, set: claim, setWhere: lte(requests.expiresAt, now) });
  if (meta.changes === 0) return replay(env, slot);

  const isOurClaim = and(eq(requests.key, slot.key), eq(requests.expiresAt, claim.expiresAt));
  async function settle(response: Response | undefined): Promise<unknown> {
    if (!response?.ok) return db.delete(requests).where(isOurClaim);
    const type = response.headers.get("content-type");
    const kept: Answer = { status: response.status, type, body: await response.clone().text() };
    const sealedAnswer = await seal(env, slot.sealedAs, JSON.stringify(kept));
    return db
      .update(requests)
      .set({ sealedAnswer, expiresAt: now + KEPT_MS })
      .where(isOurClaim);
  }
  async function answerAndSettle(): Promise<Response> {
    let response: Response | undefined;
    try {
      response = await answer();
      return response;
    } finally {
      // The work is done, so its answer matters more than the record of it.
      await settle(response).catch((error) => logError("idempotency_not_recorded", error));
    }
  }

  const answered = answerAndSettle();
  // A client that hangs up, the usual reason for a repeat, would otherwise cancel the work midway.
  http.executionCtx.waitUntil(Promise.allSettled([answered]));
  return answered;
}
