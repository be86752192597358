import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Notice } from "./notice.tsx";

const FEEDBACK_MS = 2000;

/** Text to paste elsewhere. */
export function Copyable({ text }: { text: string }): VNode {
  const [label, setLabel] = useState("Copy");
  async function copy(): Promise<void> {
    setLabel(
      await navigator.clipboard.writeText(text).then(
        () => "Copied",
        () => "Not copied",
      ),
    );
    setTimeout(setLabel, FEEDBACK_MS, "Copy");
  }
  return (
    <div class="copyable">
      <code>{text}</code>
      <button type="button" aria-live="polite" onClick={copy}>
        {label}
      </button>
    </div>
  );
}

export function ShownOnce({ secret }: { secret: string }): VNode {
  return (
    <>
      <Notice tone="warn">Copy it now. It is not shown again.</Notice>
      <Copyable text={secret} />
    </>
  );
}
