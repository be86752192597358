import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const cleanups: (() => unknown)[] = [];

afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** Runs when the test file ends, last first. */
export function atEnd(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "zombie-edge-test-"));
  atEnd(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
