import type { Spinner } from "yocto-spinner";
import { render } from "./text.ts";

const PATIENCE_MS = 400;

let isTaken = false;

/**
 * Shows a spinner on stderr while `work` takes long, and only on a terminal. It leaves no line behind, and
 * steps aside for whatever is printed meanwhile. Of several at once, the first shows.
 */
export async function withSpinner<Result>(label: string, work: Promise<Result>): Promise<Result> {
  // Behind `| tee`, a spinner would erase text that reaches the same terminal by way of the pipe.
  if (isTaken || !process.stderr.isTTY || !process.stdout.isTTY) return work;
  isTaken = true;
  let spinner: Spinner | undefined;
  let isOver = false;
  const timer = setTimeout(async () => {
    const { default: createSpinner } = await import("yocto-spinner");
    if (!isOver) spinner = createSpinner({ text: render(label), handleSignals: false }).start();
  }, PATIENCE_MS);
  const stop = () => spinner?.stop();
  process.once("exit", stop);
  try {
    return await work;
  } finally {
    isOver = true;
    isTaken = false;
    clearTimeout(timer);
    process.off("exit", stop);
    stop();
  }
}
