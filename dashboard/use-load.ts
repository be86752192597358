import { useCallback, useEffect, useRef, useState } from "preact/hooks";

export interface Loaded<Value> {
  value?: Value;
  error?: Error;
  /** Loads again, showing the old value meanwhile. */
  reload(): Promise<void>;
}

/** Loads once per mount; give the component a `key` to load something else. */
export function useLoad<Value>(load: () => Promise<Value>): Loaded<Value> {
  const [state, setState] = useState<{ value?: Value; error?: Error }>({});
  const { current } = useRef({ load, turn: 0 });
  const reload = useCallback(async () => {
    const turn = ++current.turn;
    const next = await current.load().then(
      (value) => ({ value }),
      (error: Error) => ({ error }),
    );
    // Answers can arrive out of order.
    if (turn === current.turn) setState(next);
  }, [current]);
  useEffect(() => void reload(), [reload]);
  return { ...state, reload };
}
