import { printNote, warning } from "./print.ts";

export async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  await open(url).catch(() => printNote(warning("No browser could be opened; use the address above.")));
}
