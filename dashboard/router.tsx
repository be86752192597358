import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

/** A path's pattern, and the page that its capture groups are given to. */
export type Page = [path: RegExp, render: (...groups: string[]) => VNode];

export function navigate(to: string, how: "pushState" | "replaceState" = "pushState"): void {
  history[how](null, "", to);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function Link({
  href,
  children,
  ...rest
}: {
  href: string;
  class?: string;
  children: ComponentChildren;
}): VNode {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  }
  return (
    <a href={href} onClick={follow} {...rest}>
      {children}
    </a>
  );
}

export function Router({ pages, fallback }: { pages: Page[]; fallback: VNode }): VNode {
  const [, setAddress] = useState(location.href);
  useEffect(() => {
    const update = (): void => setAddress(location.href);
    addEventListener("popstate", update);
    // A page's own effect runs before this one, and may have navigated already.
    update();
    return () => removeEventListener("popstate", update);
  }, []);

  const path = location.pathname.replace(/(.)\/$/, "$1");
  for (const [pattern, render] of pages) {
    const match = pattern.exec(path);
    if (match) return render(...match.slice(1));
  }
  return fallback;
}
