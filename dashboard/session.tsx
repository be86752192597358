import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { ResponseFor } from "../src/api/client-types.ts";
import { api } from "./api.ts";
import { Pending } from "./parts/card.tsx";
import { useLoad } from "./use-load.ts";

/** How people sign in here, and who this browser is. */
type Session = ResponseFor<"GET /v1/auth"> & { reload(): Promise<void> };

const SessionContext = createContext<Session | undefined>(undefined);

export function SessionProvider({ children }: { children: ComponentChildren }): VNode {
  const status = useLoad(() => api("GET /v1/auth", {}));
  if (!status.value) return <Pending {...status} />;
  const session = { ...status.value, reload: status.reload };
  return <SessionContext.Provider value={session}>{children}</SessionContext.Provider>;
}

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("useSession needs a SessionProvider above it.");
  return session;
}
