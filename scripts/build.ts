// Builds everything into dist/, or only the parts named: `node scripts/build.ts cli dashboard`.
import { buildCli } from "./build/cli.ts";
import { buildDashboard } from "./build/dashboard.ts";
import { buildDemo } from "./build/demo.ts";
import { buildLicences } from "./build/licences.ts";
import { buildWorker } from "./build/worker.ts";

const PARTS = {
  cli: buildCli,
  dashboard: buildDashboard,
  demo: buildDemo,
  licences: buildLicences,
  worker: buildWorker,
};

process.chdir(`${import.meta.dirname}/..`);
const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part named "${unknown}". Choose from ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

await Promise.all(
  Object.entries(PARTS)
    .filter(([name]) => named.length === 0 || named.includes(name))
    .map(([name, build]) =>
      build().catch((error: Error) => {
        console.error(`Could not build the ${name}. ${error.message}`);
        process.exitCode = 1;
      }),
    ),
);
