import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CliError } from "../frame/errors.ts";
import type { OwnedPlatform } from "./owned-platform.ts";

/** A folder that is gone when this process ends. */
export function throwAwayFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "zombie-edge-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  process.once("SIGTERM", () => process.exit(143));
  return folder;
}

/** Names the platform's real model, which `flag` asked for. */
export async function liveModel({ api }: OwnedPlatform, flag: string): Promise<string> {
  const { provider, model, problem } = await api.call("GET /v1/tenants/me/provider", {});
  if (!problem) return `${model} (${provider})`;
  throw new CliError(problem.code, problem.message, {
    hint: `Set a key such as FIREWORKS_API_KEY, ANTHROPIC_API_KEY or OPENAI_API_KEY here, or leave out ${flag}.`,
  });
}
