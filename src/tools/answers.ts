import { Problem } from "../errors/problem.ts";
import type { RedactedAnswer } from "../firewall/answer.ts";
import type { TextSource } from "../results/chunker.ts";
import { clip } from "../text/clip.ts";

const ERROR_BODY_LENGTH = 2000;
const BINARY_TYPE =
  /^(?:(?:image|audio|video|font)\/(?!svg)|application\/(?:pdf|wasm|(?:x-)?(?:g?zip|tar|protobuf|bzip2|xz))\b)/i;

/** Reads a body's first `length` characters, and leaves the rest unfetched. */
export async function readStart(
  { body }: RedactedAnswer,
  length: number,
): Promise<{ text: string; isWhole: boolean }> {
  let text = "";
  for await (const piece of body) {
    text += piece;
    if (text.length > length) return { text: clip(text, length), isWhole: false };
  }
  return { text, isWhole: true };
}

/** Throws the start of what the service said, if its status is 400 or more. */
export async function assertAccepted(response: RedactedAnswer, isWrite = false): Promise<void> {
  const { status, headers, url } = response;
  if (status < 400) return;
  // The status has said enough, even if the explanation breaks off.
  const { text } = await readStart(response, ERROR_BODY_LENGTH).catch(() => ({ text: "" }));
  const retryAfterSeconds = Number(headers.get("retry-after")) || undefined;
  const message = `${URL.parse(url)?.host} answered HTTP ${status}${text.trim() ? `: ${text.trim()}` : "."}`;
  const isUnknown = isWrite && status >= 500;
  const advice = [
    isUnknown && "It may have taken effect: check before you repeat it.",
    retryAfterSeconds && `The service asks for a wait of ${retryAfterSeconds} s.`,
  ];
  const hint = advice.filter(Boolean).join(" ") || undefined;
  throw new Problem(isUnknown ? "UZ-TOOL-003" : "UZ-TOOL-002", message, {
    extra: { status },
    retryAfterSeconds,
    hint,
  });
}

/** The body as a source of text, or a note in its place if its type says that it is not text. */
export async function textSource({ body, headers, discard }: RedactedAnswer): Promise<TextSource> {
  const type = BINARY_TYPE.exec(headers.get("content-type") ?? "")?.input;
  if (type === undefined) return body;
  await discard();
  return `[The body is ${clip(type, 80)}, which cannot be shown as text.]`;
}

/** Takes a result of http_request apart again. */
export function splitAnswer(result: string): { status: number | undefined; body: string } {
  const [head = "", status] = /^HTTP (\d+).*?(?:\n\n|$)/s.exec(result) ?? [];
  return { status: status ? Number(status) : undefined, body: result.slice(head.length) };
}
