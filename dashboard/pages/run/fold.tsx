import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

interface FoldProps {
  id: string;
  summary: ComponentChildren;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** Opens when the address names it. What it holds is drawn only while it is open, since a step can be large. */
export function Fold({ id, summary, startsOpen = false, children }: FoldProps): VNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  const details = useRef<HTMLDetailsElement>(null);
  const isNamed = location.hash === `#${id}`;
  useEffect(() => {
    if (isNamed) setIsOpen(true);
  }, [isNamed]);
  useEffect(() => {
    if (!isNamed || !isOpen) return;
    details.current?.querySelector("summary")?.focus({ preventScroll: true });
    (details.current?.querySelector("mark") ?? details.current)?.scrollIntoView({ block: "center" });
  }, [isNamed, isOpen]);

  return (
    <details
      id={id}
      class="fold"
      ref={details}
      open={isOpen}
      onToggle={(event) => setIsOpen(event.currentTarget.open)}
    >
      <summary>{summary}</summary>
      {isOpen && <div class="stack snug">{children}</div>}
    </details>
  );
}
