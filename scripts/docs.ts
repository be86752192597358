// Writes docs/reference/ from the code. With --check, it only fails when that is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { cliReference } from "./docs/cli.ts";
import { errorReference } from "./docs/errors.ts";
import { triggerReference } from "./docs/trigger.ts";
import { triggerSchema } from "./docs/trigger-schema.ts";

const FOLDER = "docs/reference";

process.chdir(`${import.meta.dirname}/..`);
const pages = {
  "cli.md": await cliReference(),
  "errors.md": errorReference(),
  "trigger.md": triggerReference(),
  "trigger.schema.json": `${JSON.stringify(triggerSchema, null, 2)}\n`,
};

mkdirSync(FOLDER, { recursive: true });
for (const [file, text] of Object.entries(pages)) {
  const path = `${FOLDER}/${file}`;
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date. Run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
