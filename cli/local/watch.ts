import { once } from "node:events";
import { relative } from "node:path";
import { watch } from "chokidar";
import { isRunbookFolder, isRunbookPath } from "../../src/bundle/runbooks.ts";
import { isBundleFile } from "../bundles/files.ts";
import { bundleFolder } from "../bundles/read.ts";
import { installBundle } from "../bundles/upload.ts";
import { reportError } from "../frame/report-error.ts";
import type { Session } from "../frame/session.ts";
import { printNote, warning } from "../output/print.ts";
import { dim } from "../output/text.ts";

/** An editor's save is often several steps, such as a write beside the file and a rename over it. */
const QUIET_MS = 100;

function isWatched(path: string): boolean {
  return path === "" || isBundleFile(path) || isRunbookFolder(path) || isRunbookPath(path);
}

/** Installs a folder now, and again whenever one of its files is saved. A broken save changes nothing. */
export async function installOnSave(session: Session, path: string): Promise<void> {
  const folder = bundleFolder(path);
  const install = (brief: boolean) =>
    installBundle(session, folder, { brief }).catch((error) => {
      reportError(error, session.json);
      printNote(warning("Nothing was installed, so any last good version stays. Save again to retry."));
    });

  // One at a time, so that an older save cannot overtake a newer one.
  let latest = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  const watcher = watch(folder, {
    ignored: (file) => !isWatched(relative(folder, file)),
    ignoreInitial: true,
  })
    .on("error", (error) => reportError(error, session.json))
    .on("all", () => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        latest = latest.then(() => install(true));
      }, QUIET_MS);
    });
  await once(watcher, "ready");
  latest = latest.then(() => install(false));
  await latest;
  printNote(dim(`Watching ${folder}: saving SKILL.md, TRIGGER.md or a runbook installs it again.`));
}
