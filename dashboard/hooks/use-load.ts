import { useCallback, useEffect, useRef, useState } from "preact/hooks";

export interface Loaded<Value> {
  value?: Value;
  /** Beside a value, it says that the value is stale. */
  error?: Error;
  /** Loads again, showing the old value meanwhile. */
  reload(): Promise<void>;
}

/** Loads once per mount, and then `everyMs` while the tab is in view. Give the component a `key` to load something else. */
export function useLoad<Value>(load: () => Promise<Value>, everyMs?: number): Loaded<Value> {
  const [state, setState] = useState<{ value?: Value; error?: Error }>({});
  const { current } = useRef({ load, asked: 0, shown: 0 });
  const reload = useCallback(async () => {
    const turn = ++current.asked;
    const next = await current.load().then(
      (value) => ({ value, error: undefined }),
      (error: Error) => ({ error }),
    );
    // Answers can arrive out of order.
    if (turn < current.shown) return;
    current.shown = turn;
    setState((before) => ({ ...before, ...next }));
  }, [current]);

  useEffect(() => void reload(), [reload]);
  useEffect(() => {
    if (!everyMs) return;
    const refresh = () => document.hidden || reload();
    const timer = setInterval(refresh, everyMs);
    document.addEventListener("visibilitychange", refresh);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, [reload, everyMs]);
  return { ...state, reload };
}
