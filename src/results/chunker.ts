import { wholeCharacter } from "../text/clip.ts";
import { type Chunk, countLineBreaks } from "./stored-text.ts";

/** Text that is whole already, or that is still arriving. */
export type TextSource = string | AsyncIterable<string> | Iterable<string>;

/** A UTF-16 unit takes three bytes at most, so a chunk is well within SQLite's 2 MB limit on a row. */
const CHUNK_LENGTH = 128 * 1024;

/** Cuts text into chunks: after a line break where one is near, and never inside a character. */
export class Chunker {
  #pending = "";
  #start = 0;
  #line = 1;

  *push(piece: string): Generator<Chunk> {
    this.#pending += piece;
    while (this.#pending.length > CHUNK_LENGTH) {
      const lineEnd = this.#pending.lastIndexOf("\n", CHUNK_LENGTH - 1) + 1;
      yield this.#take(lineEnd > CHUNK_LENGTH / 2 ? lineEnd : wholeCharacter(this.#pending, CHUNK_LENGTH));
    }
  }

  /** The last chunk, which is empty only if the whole text is. */
  end(): Chunk {
    return this.#take(this.#pending.length);
  }

  #take(length: number): Chunk {
    const chunk = {
      start: this.#start,
      line: this.#line,
      text: this.#pending.slice(0, length).toWellFormed(),
    };
    this.#pending = this.#pending.slice(length);
    this.#start += length;
    this.#line += countLineBreaks(chunk.text);
    return chunk;
  }
}

/** A caller that stops early also stops the source, which frees its connection. */
export async function* chunksOf(source: TextSource): AsyncGenerator<Chunk> {
  const chunker = new Chunker();
  for await (const piece of typeof source === "string" ? [source] : source) yield* chunker.push(piece);
  yield chunker.end();
}
