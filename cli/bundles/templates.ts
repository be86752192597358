import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { CliError, usageError } from "../frame/errors.ts";
import type { Session } from "../frame/session.ts";
import { didYouMean } from "../input/pick.ts";
import { packagePath } from "../local/package-files.ts";
import { shellWord } from "../output/format.ts";
import { done } from "../output/print.ts";
import { bold, cyan } from "../output/text.ts";
import { readBundle } from "./read.ts";

const SAMPLES = packagePath("samples");

export function templateNames(): string[] {
  return readdirSync(SAMPLES).filter((name) => existsSync(join(SAMPLES, name, "TRIGGER.md")));
}

/** Copies a sample into `folder`. It never writes over a file. */
export async function scaffold(session: Session, template: string, folder = template): Promise<void> {
  const known = templateNames();
  if (!known.includes(template)) {
    const hint = existsSync(template)
      ? `To install that folder, run \`zombiectl install --from ${shellWord(template)}\`.`
      : `${didYouMean(template, known)}The templates are ${known.join(", ")}.`;
    throw usageError(`There is no template "${template}".`, hint);
  }
  const source = join(SAMPLES, template);
  const files = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => statSync(join(source, file)).isFile())
    .sort();
  const install = `zombiectl install --from ${shellWord(folder)}`;
  const clash = files.map((file) => join(folder, file)).find((path) => existsSync(path));
  if (clash) {
    throw new CliError("ALREADY_EXISTS", `${clash} already exists, so nothing was written.`, {
      hint: `Install it with \`${install}\`, or start afresh with \`zombiectl init ${template} --dir <path>\`.`,
    });
  }
  cpSync(source, folder, { recursive: true, force: false });

  const { name, credentials } = (await readBundle(folder)).config;
  await session.show({ status: "scaffolded", template, name, path: folder, files, credentials }, () => [
    done("Wrote ", bold(folder), `: ${files.join(", ")}`),
    "",
    "Read TRIGGER.md for what it needs, and make both files your own. Then:",
    cyan(`  zombiectl test ${shellWord(folder)}`),
    ...credentials.map((credential) => cyan(`  zombiectl credential add ${credential}`)),
    cyan(`  ${install}`),
  ]);
}
