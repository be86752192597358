/** How long a check of the watcher's rights holds. Checking for each frame would flood D1 while a reply streams. */
const CHECK_HOLDS_MS = 1000;
/**
 * One request may make 1,000 D1 queries. A check makes up to three, or four once the watcher's role has changed.
 * After this many checks, or one that fails, the client is told to connect again.
 */
const MAX_CHECKS = 250;
const SERVICE_RESTART = 1012;
/** What a socket reports when it got no code. These may not be sent on. */
const NO_CODE = [1005, 1006];

export interface Watched {
  /** The agent's end of the stream. */
  socket: WebSocket;
  /** Resolves with a recent time at which the watcher could still read it, and rejects once they may not. */
  check(): Promise<number>;
}

interface Watcher {
  send(message: string): void;
  close(code: number, reason: string): void;
}

/**
 * Passes an agent's frames on, in order, for as long as the watcher has the right to them. When a check
 * fails the stream ends, and a client that connects again is told why. Returns a function that stops it.
 */
export function relay({ socket, check }: Watched, watcher: Watcher): () => void {
  let checkedAt = Date.now();
  let checks = 0;
  let isOpen = true;
  let earlier = Promise.resolve();
  const end = (code: number, reason: string): void => {
    if (!isOpen) return;
    isOpen = false;
    socket.close(1000);
    watcher.close(NO_CODE.includes(code) ? SERVICE_RESTART : code, reason);
  };
  const broken = (): void => end(SERVICE_RESTART, "Connect again.");
  const inOrder = (step: () => void | Promise<void>): void => {
    earlier = earlier.then(() => (isOpen ? step() : undefined)).catch(broken);
  };
  socket.addEventListener("message", ({ data }) => {
    const arrivedAt = Date.now();
    inOrder(async () => {
      if (arrivedAt - checkedAt >= CHECK_HOLDS_MS) {
        if (checks === MAX_CHECKS) return broken();
        checks += 1;
        checkedAt = await check();
      }
      if (isOpen) watcher.send(String(data));
    });
  });
  socket.addEventListener("close", ({ code, reason }) => inOrder(() => end(code, reason)));
  socket.addEventListener("error", () => inOrder(broken));
  socket.accept();
  return () => end(1000, "");
}

export function relayAsSocket(watched: Watched): Response {
  const { 0: client, 1: server } = new WebSocketPair();
  server.accept();
  const stop = relay(watched, server);
  // The agent answers a ping, so that it also shows whether the agent's end is still there.
  server.addEventListener("message", ({ data }) => {
    if (data === "ping" && watched.socket.readyState === WebSocket.OPEN) watched.socket.send(data);
  });
  server.addEventListener("close", stop);
  server.addEventListener("error", stop);
  return new Response(null, { status: 101, webSocket: client });
}
