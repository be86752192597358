import { isProblem } from "../../../errors/problem.ts";
import { LogPatterns } from "../../../results/logs/patterns.ts";
import type { ResultsPort } from "../../../results/port.ts";
import { isoSeconds, oneLine } from "../../../wording/format.ts";
import type { TimeWindow } from "../../times.ts";
import { messagesOf } from "./messages.ts";
import { type PageReader, pageReader, type ReadPage, readSample, type Sample } from "./sample.ts";

/** In characters, for all the patterns of one result. Log lines take a token for every two or three. */
const ROOM = 3300;
const MAX_WARNINGS = 3;
const LINES_PER_WRITE = 100;

/** The words by which a store is asked for the errors alone. */
export const ERROR_WORDS = ["error", "exception", "fatal", "panic", "failed", "timeout", "refused", "denied"];

export interface LogStore {
  read: ReadPage;
  /** How many entries to ask for at a time. Less than the usual 1,000 where entries are large. */
  pageSize?: number;
  /** False when the query cannot be narrowed to errors. */
  canFilterErrors?: boolean;
  /** What to try when nothing matches. */
  whenEmpty: string;
}

interface Comparison {
  now: Sample;
  /** Missing when it could not be read. */
  before?: Sample;
}

/** For a read that the result can do without: a refusal becomes a warning. */
function warnOf(what: string, warnings: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!isProblem(error)) throw error;
    warnings.push(`${what} could not be read. ${error.message}`);
  };
}

async function readBoth(read: PageReader, window: TimeWindow, onlyErrors: boolean, warnings: string[]) {
  const { earlier, from, to } = window;
  const [now, before] = await Promise.all([
    readSample(read, { from, to, onlyErrors }),
    readSample(read, { from: earlier, to: from, onlyErrors }).catch(warnOf("The time before", warnings)),
  ]);
  warnings.push(...now.warnings, ...(before?.warnings ?? []));
  // Against an answer that broke off before it found anything, every pattern would look new.
  const isFailed = before?.lines.length === 0 && before.warnings.length > 0;
  return { now, before: isFailed ? undefined : before };
}

function percent({ coverage }: Sample): string {
  return coverage < 0.01 ? "under 1%" : `${Math.floor(coverage * 100)}%`;
}

function describeCoverage({ now, before }: Comparison): string[] {
  if (now.coverage === 1 && (before?.coverage ?? 1) === 1) return [];
  const ofBefore =
    before && before.coverage < 1 ? " NEW only means that the sample of the time before lacks it." : "";
  const covered = `${percent(now)} of the time${before ? ` and ${percent(before)} of the time before` : ""}`;
  return [`[A sample, which covers ${covered}. Counts and first times are the sample's.${ofBefore}]`];
}

function describePatterns({ now, before }: Comparison, room: number): string {
  const patterns = new LogPatterns();
  const baseline = before && new LogPatterns();
  const current = new Set(now.lines);
  for (const [line, text] of messagesOf([...now.lines, ...(before?.lines ?? [])]))
    (current.has(line) ? patterns : baseline)?.add({ text, time: isoSeconds(line.at), source: line.source });
  // A sample covers no time at all when its entries share one millisecond.
  const scale = now.coverage && before?.coverage ? now.coverage / before.coverage : 1;
  return patterns.describe({ baseline, scale, room });
}

/** In pieces, since the whole text would take as much memory again as the lines. */
function* logOf({ lines }: Sample): Generator<string> {
  const sorted = lines.toSorted((a, b) => a.at - b.at);
  while (sorted.length > 0) {
    yield sorted
      .splice(0, LINES_PER_WRITE)
      .map(({ at, source, text }) => `${new Date(at).toISOString()} ${source ? `${source} ` : ""}${text}\n`)
      .join("");
  }
}

async function storeLines(sample: Sample, results: ResultsPort): Promise<string[]> {
  if (sample.lines.length === 0) return [];
  return [(await results.keepLog(logOf(sample), { room: 0 })).text.trim()];
}

function describeNothing({ before }: Comparison, { whenEmpty }: LogStore): string {
  if (!before?.lines.length) return `Nothing matches. ${whenEmpty}`;
  const last = Math.max(...before.lines.map(({ at }) => at));
  return `Nothing matches, though entries did in the time before. The last was at ${isoSeconds(last)}.`;
}

/** What a log store's query finds, as patterns, with those first that are new or have grown since the time before. */
export async function compareLogs(
  store: LogStore,
  window: TimeWindow,
  results: ResultsPort,
): Promise<string> {
  const read = pageReader(store.read, store.pageSize ?? 1000);
  const warnings: string[] = [];

  // Only text leaves this function, so that one pair of samples is in memory at a time.
  async function describe(onlyErrors: boolean): Promise<{ text: string; needsErrors?: boolean }> {
    const both = await readBoth(read, window, onlyErrors, warnings);
    const { lines, coverage } = both.now;
    if (coverage === 1 && lines.length === 0)
      return { text: onlyErrors ? "None." : describeNothing(both, store) };
    // A sample of a busy service could miss the few errors that matter.
    const needsErrors = coverage < 1 && store.canFilterErrors !== false;
    const patterns = describePatterns(both, needsErrors || onlyErrors ? ROOM / 2 : ROOM);
    const stored = await storeLines(both.now, results);
    return { text: [...describeCoverage(both), patterns, ...stored].join("\n"), needsErrors };
  }

  const all = await describe(false);
  const errors = all.needsErrors && (await describe(true).catch(warnOf("The errors alone", warnings)));
  return [
    `Logs from ${isoSeconds(window.from)} to ${isoSeconds(window.to)}, against the equally long time before.`,
    ...[...new Set(warnings)].slice(0, MAX_WARNINGS).map((warning) => `[Warning: ${oneLine(warning, 300)}]`),
    ...(errors ? ["## Entries that look like errors", errors.text, "## All entries"] : []),
    all.text,
  ].join("\n");
}
