import { z } from "zod";
import { defineTool, type Tool } from "./tool.ts";

/** Where a run keeps text that is too large for the model's context. */
export interface ResultsPort {
  /**
   * Resolves with small text as it is. Stores larger text, and resolves with a view of it that names
   * its id. A view is small text, as is whatever `search` and `read` return. Redact before you keep.
   */
  keep(source: string | ReadableStream<Uint8Array>): Promise<string>;
  /** Stores text of any size under an id of the caller's choice. Does nothing if the id is taken. */
  store(id: string, text: string): void;
  search(id: string, query: string, options?: { offset?: number; context?: number }): string;
  read(id: string, range?: { line?: number; offset?: number; lines?: number }): string;
}

const id = z
  .string()
  .max(64)
  .describe("The id that a shortened result gave, or `payload` for the event's whole body");
const offset = z.int().min(0).optional();

const resultSearch = defineTool({
  name: "result_search",
  description: "Find the lines of a large stored result that contain some text.",
  parameters: z.object({
    id,
    query: z.string().min(1).max(200).describe("Plain text in any letter case; not a regular expression"),
    context: z.int().min(0).max(10).optional().describe("Lines to show around each match; 2 by default"),
    offset: offset.describe("The character to start from, to go on with an earlier search"),
  }),
  effect: "read",
  run: async ({ id, query, ...options }, { results }) => results.search(id, query, options),
});

const resultRead = defineTool({
  name: "result_read",
  description: "Read a page of a large stored result, from a line or from a character offset.",
  parameters: z.object({
    id,
    line: z.int().min(1).optional().describe("The first line to read, counted from 1"),
    offset: offset.describe("The character to start from, in place of `line`; for very long lines"),
    lines: z.int().min(1).optional().describe("The most lines to read; a full page by default"),
  }),
  effect: "read",
  run: async ({ id, ...range }, { results }) => results.read(id, range),
});

/** Every agent gets these, since any tool's result may be shortened. */
export const resultTools: Tool[] = [resultSearch, resultRead];
