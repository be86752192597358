import createSpinner from "yocto-spinner";
import { render } from "./text.ts";

const PATIENCE_MS = 400;

/** Shows a spinner on stderr while `work` takes long, and only on a terminal. It leaves no line behind. */
export async function withSpinner<Result>(label: string, work: Promise<Result>): Promise<Result> {
  if (!process.stderr.isTTY) return work;
  const spinner = createSpinner({ text: render(label), handleSignals: false });
  const stop = () => spinner.stop();
  const timer = setTimeout(() => spinner.start(), PATIENCE_MS);
  process.once("exit", stop);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    process.off("exit", stop);
    stop();
  }
}
