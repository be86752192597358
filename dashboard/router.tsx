import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

/** A path's pattern, and the page that its capture groups are given to. */
export type Address = [path: RegExp, render: (...groups: string[]) => VNode];

export function navigate(to: string, how: "pushState" | "replaceState" = "pushState"): void {
  const { pathname } = location;
  history[how](null, "", to);
  if (location.pathname !== pathname) scrollTo(0, 0);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function Link({
  href,
  children,
  ...rest
}: {
  href: string;
  class?: string;
  "aria-current"?: "page";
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

/** A link that was cut short can end in half an escape. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Filters live in the address, so that a filtered page can be shared. */
export function queryValue(name: string): string {
  return new URLSearchParams(location.search).get(name) ?? "";
}

export function withQuery(name: string, value: string): string {
  const url = new URL(location.href);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  return url.pathname + url.search;
}

export function Router({ pages, fallback }: { pages: Address[]; fallback: VNode }): VNode {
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
    if (match) return render(...match.slice(1).map((group = "") => decoded(group)));
  }
  return fallback;
}
