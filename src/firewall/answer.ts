/** A service's answer, without its secrets. Its body can be read once, and must be read or discarded. */
export interface RedactedAnswer {
  status: number;
  /** The status is in the 200s. */
  ok: boolean;
  /** By their names in lower case. */
  headers: ReadonlyMap<string, string>;
  /** That of the last hop, without the query. */
  url: string;
  redirected: boolean;
  /** The text as it arrives. Leaving the loop over it early frees the connection. */
  body: AsyncIterable<string> | Iterable<string>;
  /** Frees the connection without reading the body. */
  discard(): Promise<void>;
}

export async function textOf({ body }: Pick<RedactedAnswer, "body">): Promise<string> {
  return (await Array.fromAsync(body)).join("");
}

/** Frees the connection. That an unwanted body broke off is no failure. */
export async function discardBody({ body }: Response): Promise<void> {
  await body?.cancel().catch(() => {});
}
