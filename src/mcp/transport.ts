import { isJSONRPCRequest, ProtocolError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

/** Outside the range that JSON-RPC reserves, so that it is not taken for one of the protocol's errors. */
const NO_REPLY = -33_000;

/** Fails a request as soon as its event stream has ended without a reply. The SDK would wait out its timeout. */
export class Transport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const error = { code: NO_REPLY, message: "Its answer ended without a reply." };
    return super.send(message, {
      ...options,
      onRequestStreamEnd: () => {
        options?.onRequestStreamEnd?.();
        // The SDK takes only the first reply to a request, so this does nothing after the server's own.
        this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
      },
    });
  }
}

/** Whether the server itself replied with this error. */
export function isErrorReply(error: unknown): boolean {
  return error instanceof ProtocolError && error.code !== NO_REPLY;
}
