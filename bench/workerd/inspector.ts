import { EventEmitter, once } from "node:events";
import { WebSocket } from "ws";

export interface Inspector {
  call<Result>(method: string, params?: object): Promise<Result>;
}

/** A DevTools session with one Worker's isolate, which its Durable Objects share. It ends with workerd. */
export async function inspect(url: URL): Promise<Inspector> {
  const socket = new WebSocket(url, { origin: "http://localhost", maxPayload: 0 });
  const replies = new EventEmitter();
  socket.on("message", (data) => {
    const reply = JSON.parse(String(data));
    replies.emit(String(reply.id), reply);
  });
  await once(socket, "open");
  let id = 0;
  return {
    async call(method, params) {
      socket.send(JSON.stringify({ id: ++id, method, params }));
      const [{ result, error }] = await once(replies, String(id), { signal: AbortSignal.timeout(60_000) });
      if (error) throw new Error(`The inspector refused ${method}: ${error.message}`);
      return result;
    },
  };
}
