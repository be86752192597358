import type { ComponentChildren, VNode } from "preact";
import { ApiError } from "../api.ts";

export function Notice({
  tone,
  children,
}: {
  tone: "good" | "warn" | "bad";
  children: ComponentChildren;
}): VNode {
  return (
    <p class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </p>
  );
}

/** The cause and the next step. The server marks commands with backticks. */
export function Failure({ error }: { error: Error }): VNode {
  const text = error instanceof ApiError ? `${error.message} ${error.hint}` : error.message;
  return (
    <Notice tone="bad">
      {text.split("`").map((part, at) => (at % 2 ? <code key={part}>{part}</code> : part))}
    </Notice>
  );
}
