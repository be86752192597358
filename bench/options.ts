import { Command, InvalidArgumentError } from "commander";

export interface Options {
  only: string[];
  rounds: number;
  seconds: number;
  quick: boolean;
  profile: boolean;
}

function positive(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number above 0.");
}

/** `names` lists what `--only` accepts, by kind. */
export function readOptions(names: Record<string, string[]>): Options {
  const choices = Object.entries(names)
    .map(([kind, list]) => `${kind}: ${list.join(", ")}`)
    .join("\n");
  function known(text: string, earlier: string[] = []): string[] {
    const given = text.split(",");
    if (given.every((name) => Object.values(names).flat().includes(name))) return [...earlier, ...given];
    throw new InvalidArgumentError(`Choose from these.\n${choices}`);
  }
  const given = new Command("npm run bench --")
    .option("--only <names>", "some targets, some measures or both, with commas between", known)
    .option("--rounds <count>", "how often each is measured (default: 3)", positive)
    .option("--seconds <count>", "the length of each warm-up and each measurement (default: 2)", positive)
    .option("--quick", "one tiny round, which shows only that everything works")
    .option("--profile", "sample the Worker's CPU; alone, it leaves the peers out and takes one round")
    .addHelpText("after", `\n${choices}`)
    .parse()
    .opts<Partial<Options>>();
  const { quick = false, profile = false } = given;
  return { only: [], rounds: quick || profile ? 1 : 3, seconds: quick ? 0.3 : 2, ...given, quick, profile };
}

/** Those that `--only` names, or `otherwise` when it names none of this kind. */
export function chosen<Entry extends [string, unknown]>(
  entries: Entry[],
  { only }: Options,
  otherwise: Entry[] = entries,
): Entry[] {
  const named = entries.filter(([name]) => only.includes(name));
  return named.length > 0 ? named : otherwise;
}
