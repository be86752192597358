import {
  createMcpHandler,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { z } from "zod";

const text = (text) => ({ content: [{ type: "text", text }] });

/**
 * A documentation server made with the official SDK, as a fetch handler. With `sessions` it speaks
 * only the 2025 protocol, with a session for each client and answers as event streams.
 */
export function mcpStandIn({ token = undefined, sessions = false, extraTools = 0 } = {}) {
  const notes = [];
  const open = new Map();

  function createServer() {
    const server = new McpServer({ name: "docs", version: "1.0.0" });
    server.registerTool(
      "search",
      {
        description: "Search the runbooks.",
        inputSchema: z.object({ query: z.string() }),
        annotations: { readOnlyHint: true },
      },
      ({ query }) => text(`Runbook for ${query}: roll back first.`),
    );
    server.registerTool(
      "add_note",
      { description: "Add a note.", inputSchema: z.object({ note: z.string() }) },
      ({ note }) => text(`Saved as note ${notes.push(note)}.`),
    );
    server.registerTool("whoami", { description: "Echo the caller's token." }, () => ({
      content: [...text(`You are ${token}`).content, { type: "image", data: "AAAA", mimeType: "image/png" }],
    }));
    server.registerTool("reindex", { description: "Always fails." }, () => ({
      ...text("The index is locked."),
      isError: true,
    }));
    for (let index = 0; index < extraTools; index++)
      server.registerTool(`extra_${index}`, {}, () => text(""));
    return server;
  }

  async function inSession(request) {
    const known = open.get(request.headers.get("mcp-session-id"));
    if (known) return known.handleRequest(request);
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => open.set(id, transport),
      onsessionclosed: (id) => open.delete(id),
    });
    await createServer().connect(transport);
    return transport.handleRequest(request);
  }

  const handle = sessions ? inSession : createMcpHandler(createServer).fetch;
  return {
    notes,
    openSessions: () => open.size,
    async fetch(request) {
      const isKnown = token === undefined || request.headers.get("authorization") === `Bearer ${token}`;
      return isKnown ? handle(request) : Response.json({ error: "invalid_token" }, { status: 401 });
    },
  };
}
