/** Sets what Ctrl-C does, in place of exiting at once with 130. */
export function onInterrupt(handler: () => void): void {
  process.removeAllListeners("SIGINT").on("SIGINT", handler);
}
