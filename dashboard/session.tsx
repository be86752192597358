import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useEffect } from "preact/hooks";
import type { ResponseFor } from "../src/api/client-types.ts";
import { SIGN_IN_FRAGMENT } from "../src/wording/addresses.ts";
import { api, SIGNED_OUT } from "./api.ts";
import { useLoad } from "./hooks/use-load.ts";
import { Pending } from "./parts/card.tsx";

/** How people sign in here, and who this browser is. */
type Session = ResponseFor<"GET /v1/auth"> & {
  /** Why the link that opened this page did not sign it in. */ linkFailure?: Error;
  reload(): Promise<void>;
};

const SessionContext = createContext<Session | undefined>(undefined);

/** A link never replaces a session, so nobody can be moved into a stranger's account unawares. */
async function loadSession(): Promise<Omit<Session, "reload">> {
  const [address, token] = location.href.split(SIGN_IN_FRAGMENT);
  if (token !== undefined) history.replaceState(null, "", address);
  const status = await api("GET /v1/auth", {});
  if (token === undefined || status.visitor) return status;
  return api("POST /v1/auth/links/redeem", { body: { token } }).then(
    () => api("GET /v1/auth", {}),
    (linkFailure: Error) => ({ ...status, linkFailure }),
  );
}

export function SessionProvider({ children }: { children: ComponentChildren }): VNode {
  const status = useLoad(loadSession);
  useEffect(() => {
    // A link that is pasted into an open tab changes only the fragment.
    const events = [SIGNED_OUT, "hashchange"];
    for (const event of events) addEventListener(event, status.reload);
    return () => {
      for (const event of events) removeEventListener(event, status.reload);
    };
  }, [status.reload]);
  if (!status.value) return <Pending {...status} />;
  const session = { ...status.value, reload: status.reload };
  return <SessionContext.Provider value={session}>{children}</SessionContext.Provider>;
}

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("useSession needs a SessionProvider above it.");
  return session;
}
