/** A service's answer, without its secrets. Its body can be read once, and must be read or discarded. */
export interface RedactedAnswer {
  status: number;
  /** The status is in the 200s. */
  ok: boolean;
  /** Look a header up by its name in lower case. */
  headers: ReadonlyMap<string, string>;
  /** The URL that answered, after any redirects, without its query. */
  url: string;
  redirected: boolean;
  /** The text as it arrives. Leaving the loop over it early frees the connection. */
  body: AsyncIterable<string> | Iterable<string>;
  /** Frees the connection of a body that will not be read. It does nothing once reading has begun. */
  discard(): Promise<void>;
}

export async function readText({ body }: Pick<RedactedAnswer, "body">): Promise<string> {
  return (await Array.fromAsync(body)).join("");
}

/** Frees the connection. That an unwanted body broke off is no failure. */
export async function discardBody({ body }: Response): Promise<void> {
  await body?.cancel().catch(() => {});
}
