import { execFile } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, test, vi } from "vitest";
import { modelStandIn } from "../../../cli/demo/stand-ins/model.ts";
import { packagePath, readPackageFile } from "../../../cli/local/package-files.ts";
import { ERRORS } from "../../../src/errors/registry.ts";
import { scratchFolder } from "../support/cleanup.ts";
import { writeFiles } from "../support/files.ts";
import { startDev } from "../support/platform.ts";

const model = modelStandIn({ apiKey: "key", script: () => ({ text: "It is urgent." }) });
const { apiUrl, cli } = await startDev({
  hosts: { "api.fireworks.ai": model },
  env: { FIREWORKS_API_KEY: "key" },
});

test("the quickstart's runnable blocks lead to an agent that answers a signed webhook", async () => {
  const page = readPackageFile("docs/quickstart.md");
  const blocks = [...page.matchAll(/^<!-- runnable -->\n```sh\n(.*?)^```$/gms)].map(([, block]) => block);
  expect(blocks).toHaveLength(page.split("<!-- runnable").length - 1);

  const bin = scratchFolder();
  writeFiles(bin, { zombiectl: `#!/bin/sh\nexec node '${packagePath("dist/cli/zombiectl.js")}' "$@"\n` });
  chmodSync(join(bin, "zombiectl"), 0o755);
  const { stdout } = await promisify(execFile)("bash", ["-euo", "pipefail", "-c", blocks.join("\n")], {
    cwd: scratchFolder(),
    env: { PATH: bin + delimiter + process.env.PATH, ZOMBIE_STATE_DIR: cli.stateDir },
  });
  expect(stdout).toContain("It is urgent.");
  // This delivery is the one that the page signs by hand.
  await vi.waitFor(() => expect(JSON.stringify(model.requests)).toContain("checkout"));
});

test("each error's docs_uri resolves on the deployment itself, without a login", async () => {
  const { docs_uri, error_code } = await (await fetch(`${apiUrl}/v1/nothing`)).json();
  expect(docs_uri).toBe(`${apiUrl}/docs/errors#${error_code}`);
  const page = await (await fetch(docs_uri)).text();
  expect(Object.keys(ERRORS).filter((code) => !page.includes(` id="${code}"`))).toEqual([]);
});
