import { type RedactedAnswer, readText } from "../firewall/answer.ts";
import { isContainer, tryParseJson } from "../text/json.ts";

const BODILESS_STATUSES = [204, 205, 304];
/** JSON without this cannot be the reply to a request. */
const REPLY_ID = /"id"\s*:/;

/** Sees each result before the SDK does, and may change it. */
export type ResultHook = (result: Record<string, unknown>) => void;

/**
 * Rewrites a server's messages before the SDK reads them. The SDK uses JSON.parse, which rounds long ids,
 * so each such number becomes the object that stands for it (see `ExactNumber`).
 */
export async function rewriteMessages(answer: RedactedAnswer, onResult?: ResultHook): Promise<Response> {
  const { status, headers } = answer;
  const init = { status, headers: [...headers] };
  // A 202 puts any reply off to the standing stream, which is never opened.
  if (status === 202) {
    await answer.discard();
    return withoutReply(answer);
  }
  if (BODILESS_STATUSES.includes(status)) return new Response(null, init);
  // The status says whether the server refused, even if its explanation breaks off.
  if (!answer.ok) return new Response(await readText(answer).catch(() => ""), init);
  if (headers.get("content-type")?.includes("application/json")) {
    const json = await readText(answer);
    return REPLY_ID.test(json) ? new Response(rewritten(json, onResult), init) : withoutReply(answer);
  }
  const events = rewrittenEvents(answer, onResult);
  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    async pull(output) {
      const { done, value } = await events.next();
      if (done) output.close();
      else output.enqueue(encoder.encode(value));
    },
    cancel: async () => void (await events.return(undefined)),
  });
  return new Response(body, init);
}

/** An event stream that has ended, which is how the transport learns that no reply will come. */
function withoutReply({ headers }: RedactedAnswer): Response {
  return new Response(null, {
    headers: { ...Object.fromEntries(headers), "content-type": "text/event-stream" },
  });
}

async function* rewrittenEvents({ body }: RedactedAnswer, onResult?: ResultHook): AsyncGenerator<string> {
  let unfinished = "";
  for await (const text of body) {
    const end = text.lastIndexOf("\n") + 1;
    const lines = end > 0 ? unfinished + text.slice(0, end) : "";
    unfinished = (end > 0 ? "" : unfinished) + text.slice(end);
    yield lines.replace(/^data:([^\r\n]+)/gm, (_, json) => `data:${rewritten(json, onResult)}`);
  }
  yield unfinished;
}

function rewritten(json: string, onResult: ResultHook | undefined): string {
  const message = onResult || /\d{16}/.test(json) ? tryParseJson(json) : undefined;
  if (!isContainer(message)) return json;
  if (isContainer(message.result)) onResult?.(message.result);
  // A clone of an ExactNumber is written as an object, not as its digits.
  return JSON.stringify(structuredClone(message));
}
