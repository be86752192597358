import type { Applied } from "../../bundle/applied.ts";
import type { AgentConfig, BundleFiles } from "../../bundle/config.ts";
import { withRunbooks } from "../../bundle/with-runbooks.ts";
import { Problem } from "../../errors/problem.ts";
import { rows } from "../../platform/sql.ts";

const MAX_KEPT = 200;

export interface VersionNote {
  number: number;
  createdAt: number;
  /** Who installed it. */
  author: string;
  /** How it let the agent do or spend more than the version before. */
  widened: string[];
  /** The version whose files it brought back. */
  restores?: number;
  /** Set when `zombiectl apply` made it. */
  applied?: Applied;
}

/** Every changed install, numbered from 1. The newest 200 are kept. */
export class Versions {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  add(note: VersionNote, { skill, trigger, runbooks = {} }: BundleFiles): void {
    this.#sql.exec(
      "INSERT INTO versions (number, note, skill_file, trigger_file, runbooks) VALUES (?, ?, ?, ?, ?)",
      note.number,
      JSON.stringify(note),
      skill,
      trigger,
      JSON.stringify(runbooks),
    );
    this.#sql.exec("DELETE FROM versions WHERE number <= ?", note.number - MAX_KEPT);
  }

  /** Adds imported versions below the oldest that it has, so that none of its own can be replaced. */
  addEarlier(versions: (VersionNote & { files: BundleFiles })[]): void {
    const numbers = this.list().map(({ number }) => number);
    let oldest = Math.min(...numbers);
    for (const { files, ...note } of versions.toSorted((a, b) => b.number - a.number)) {
      if (note.number >= oldest || note.number <= Math.max(...numbers) - MAX_KEPT) continue;
      this.add(note, files);
      oldest = note.number;
    }
  }

  /** Keeps the config of a version that is being replaced, for the runs that began under it. */
  keepConfig(number: number, config: AgentConfig): void {
    this.#sql.exec("UPDATE versions SET config = ? WHERE number = ?", JSON.stringify(config), number);
  }

  /** The config of an earlier version. One that release 0.1.0 replaced has only its files. */
  async configOf(number: number): Promise<AgentConfig> {
    const [row] = rows<{ config: string | null }>(
      this.#sql,
      "SELECT config FROM versions WHERE number = ?",
      number,
    );
    if (row?.config) return JSON.parse(row.config);
    const { files } = this.require(number);
    const [{ parseBundle }, { catalog }] = await Promise.all([
      import("../../bundle/parse.ts"),
      import("../../catalog.ts"),
    ]);
    return parseBundle(files, catalog, undefined, { wereInstalled: true }).config;
  }

  /** Newest first. */
  list(): VersionNote[] {
    return rows<{ note: string }>(this.#sql, "SELECT note FROM versions ORDER BY number DESC").map(
      ({ note }) => JSON.parse(note),
    );
  }

  require(number: number): VersionNote & { files: BundleFiles } {
    const query =
      'SELECT note, skill_file AS skill, trigger_file AS "trigger", runbooks FROM versions WHERE number = ?';
    const [row] = rows<{ note: string; skill: string; trigger: string; runbooks: string | null }>(
      this.#sql,
      query,
      number,
    );
    if (!row) throw new Problem("UZ-ZMB-014", `This agent has no version ${number}.`);
    return { ...JSON.parse(row.note), files: withRunbooks(row, JSON.parse(row.runbooks ?? "{}")) };
  }
}
