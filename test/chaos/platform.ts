import { fork } from "node:child_process";
import { once } from "node:events";
import { cp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packagePath } from "../../cli/local/package-files.ts";
import { workerPlugins } from "../../scripts/build/worker.ts";
import { bundleForWorkerd, wrapBuiltWorker } from "../../scripts/build/workerd.ts";
import { NEVER_BLOCK } from "../support/never-block.ts";
import { sabotaged } from "./sabotage.ts";

/** The patterns of a sabotage are written for code that is not minified, so it gets one plain bundle. */
async function buildSabotaged(outfile, sabotage) {
  const plain = { plugins: workerPlugins(), minify: false, codeSplitting: false };
  await bundleForWorkerd(packagePath("workers/index.ts"), outfile, plain);
  await writeFile(outfile, sabotaged(await readFile(outfile, "utf8"), sabotage));
}

/** Copies the built package into `folder`, with its Worker inside the faulty wrapper. */
export async function copyPackage(folder, sabotage) {
  await cp(packagePath("dist"), join(folder, "dist"), { recursive: true });
  await cp(packagePath("package.json"), join(folder, "package.json"));
  await symlink(packagePath("node_modules"), join(folder, "node_modules"));
  const worker = join(folder, "dist/worker");
  await rm(worker, { recursive: true });
  await wrapBuiltWorker(join(import.meta.dirname, "faulty-worker.ts"), worker);
  if (sabotage) await buildSabotaged(join(worker, "built/index.js"), sabotage);
}

/** Starts the copy as `zombiectl dev` does, offline, on the state that its last life left. */
export async function startCopy(folder, { routes, settings, onLog }) {
  const host = fork(join(folder, "dist/cli/platform-host.js"), {
    execArgv: ["--disable-warning=ExperimentalWarning", NEVER_BLOCK],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    detached: true,
  });
  createInterface({ input: host.stderr }).on("line", onLog);
  const closed = once(host, "close");
  const network = { routes, offline: true, privateHosts: {}, privateCas: [] };
  host.send({ port: 0, stateDir: join(folder, "state"), network, settings });
  const [reply] = await Promise.race([once(host, "message"), closed]);
  if (!reply?.apiUrl) throw new Error(`The platform did not start: ${reply?.message}`);

  const life = new AbortController();
  closed.then(() => life.abort());
  return {
    ...reply,
    signal: life.signal,
    /** kill -9, for the group that this child leads: itself and its workerd. */
    async kill() {
      if (!life.signal.aborted) process.kill(-host.pid, "SIGKILL");
      life.abort();
      await closed;
    },
  };
}
