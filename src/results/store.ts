import { Buffer } from "node:buffer";
import { Problem } from "../errors/problem.ts";
import { aggregate, rows } from "../platform/sql.ts";
import { clip } from "../text/clip.ts";
import type { ResultsPort } from "../tools/results.ts";
import { Chunker, chunksOf } from "./chunker.ts";
import { readPage, searchText } from "./lookup.ts";
import { type Chunk, StoredText } from "./stored-text.ts";
import { viewOf } from "./view.ts";

/** `text` comes last, so that SQLite can read the other columns without it. */
export const RESULT_TABLES = `
  CREATE TABLE result_chunks (
    event_seq INTEGER NOT NULL,
    id TEXT NOT NULL,
    start INTEGER NOT NULL,
    line INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (event_seq, id, start)
  );`;

/** Text up to this length goes to the model as it is. Every view and page is shorter. */
const INLINE_LENGTH = 16_000;
const MIB = 2 ** 20;

/** Large tool results, kept in chunks so that none is ever in memory whole. */
export class ResultStore {
  readonly #sql: SqlStorage;
  readonly #limits: { resultBytes: number; runBytes: number };

  constructor(sql: SqlStorage, limits = { resultBytes: 32 * MIB, runBytes: 128 * MIB }) {
    this.#sql = sql;
    this.#limits = limits;
  }

  port(eventSeq: number): ResultsPort {
    return {
      keep: async (source) =>
        typeof source === "string" && source.length <= INLINE_LENGTH ? source : this.#keep(eventSeq, source),
      store: (id, text) => {
        if (this.#idsOf(eventSeq).includes(id)) return;
        const chunker = new Chunker();
        for (const chunk of [...chunker.push(text), chunker.end()]) this.#insert(eventSeq, id, chunk);
      },
      search: (id, query, options) => searchText(this.#open(eventSeq, id), query, options),
      read: (id, range = {}) => readPage(this.#open(eventSeq, id), range),
    };
  }

  bytesOf(eventSeq: number): number {
    return aggregate(this.#sql, "SELECT sum(bytes) FROM result_chunks WHERE event_seq = ?", eventSeq) ?? 0;
  }

  erase(eventSeq: number): void {
    this.#sql.exec("DELETE FROM result_chunks WHERE event_seq = ?", eventSeq);
  }

  async #keep(eventSeq: number, source: string | ReadableStream<Uint8Array>): Promise<string> {
    let id: string | undefined;
    let bytes = 0;
    let note = "";
    try {
      for await (const chunk of chunksOf(source)) {
        if (chunk.start === 0 && chunk.text.length <= INLINE_LENGTH) return chunk.text;
        const size = Buffer.byteLength(chunk.text);
        bytes += size;
        const limit = this.#limitPassed(bytes, this.bytesOf(eventSeq) + size);
        if (limit && !id) return `${clip(chunk.text, INLINE_LENGTH / 2)}\n[The rest was not kept: ${limit}.]`;
        if (limit) {
          note = ` That is only its first part: ${limit}.`;
          break;
        }
        // Chosen and used with no await between, so that results kept side by side get different ids.
        id ??= this.#freeId(eventSeq);
        this.#insert(eventSeq, id, chunk);
      }
    } catch (error) {
      if (id) this.#sql.exec("DELETE FROM result_chunks WHERE event_seq = ? AND id = ?", eventSeq, id);
      throw error;
    }
    return id ? viewOf(new StoredText(this.#sql, eventSeq, id), note) : "";
  }

  #limitPassed(ofResult: number, ofRun: number): string | undefined {
    const { resultBytes, runBytes } = this.#limits;
    if (ofResult > resultBytes) return `a result may take ${resultBytes / MIB} MiB`;
    return ofRun > runBytes ? `a run's results may take ${runBytes / MIB} MiB together` : undefined;
  }

  #insert(eventSeq: number, id: string, { start, line, text }: Chunk): void {
    const values = [eventSeq, id, start, line, Buffer.byteLength(text), text];
    this.#sql.exec("INSERT INTO result_chunks VALUES (?, ?, ?, ?, ?, ?)", ...values);
  }

  #idsOf(eventSeq: number): string[] {
    const query = "SELECT id FROM result_chunks WHERE event_seq = ? AND start = 0";
    return rows<{ id: string }>(this.#sql, query, eventSeq).map(({ id }) => id);
  }

  #freeId(eventSeq: number): string {
    const taken = new Set(this.#idsOf(eventSeq));
    let number = 1;
    while (taken.has(`r${number}`)) number++;
    return `r${number}`;
  }

  #open(eventSeq: number, id: string): StoredText {
    const ids = this.#idsOf(eventSeq);
    if (ids.includes(id)) return new StoredText(this.#sql, eventSeq, id);
    throw new Problem("UZ-TOOL-001", `This event has no stored result "${id}".`, {
      hint:
        ids.length > 0 ? `Use one of: ${clip(ids.join(", "), 500)}.` : "Only a shortened result has an id.",
    });
  }
}
