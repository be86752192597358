import { globSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { expect, it, onTestFinished, vi } from "vitest";
import { startPlatform } from "../../../cli/local/platform.ts";
import { NEVER_BLOCK } from "../../support/never-block.ts";
import { scratchFolder } from "../support/cleanup.ts";

it("the local platform migrates without blocking its log's reader, and refuses a later release's state", async () => {
  vi.stubEnv("NODE_OPTIONS", NEVER_BLOCK);
  onTestFinished(() => vi.unstubAllEnvs());
  const stateDir = scratchFolder();
  await (await startPlatform({ stateDir, offline: true })).stop();

  const file = globSync(`${stateDir}/storage/d1/*/*.sqlite`).find(
    (path) => !path.endsWith("metadata.sqlite"),
  );
  const database = new DatabaseSync(file, { timeout: 5000 });
  database.exec("INSERT INTO d1_migrations (name) VALUES ('9999_later.sql')");
  database.close();
  await expect(startPlatform({ stateDir, offline: true })).rejects.toMatchObject({ code: "STATE_TOO_NEW" });
});
