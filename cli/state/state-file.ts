import { mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as v from "valibot";
import { CliError, hasCode } from "../frame/errors.ts";

/** Outlasts the ten seconds after which the lock of a process that was killed goes stale. */
const LOCK_RETRIES = { retries: 100, minTimeout: 20, maxTimeout: 200, randomize: true };

export function stateDirectory(): string {
  return resolve(process.env.ZOMBIE_STATE_DIR || join(homedir(), ".config", "zombiectl"));
}

/** One of the CLI's own JSON files: private, written atomically, and changed by one process at a time. */
export class StateFile<State extends { version: number }> {
  readonly #name: string;
  readonly #schema: v.GenericSchema<unknown, State>;
  readonly #empty: State;

  constructor(name: string, schema: v.GenericSchema<unknown, State>, empty: NoInfer<State>) {
    this.#name = name;
    this.#schema = schema;
    this.#empty = empty;
  }

  get #path(): string {
    return join(stateDirectory(), this.#name);
  }

  read(): State {
    try {
      return v.parse(this.#schema, JSON.parse(new TextDecoder().decode(readFileSync(this.#path))));
    } catch (error) {
      if (hasCode(error, "ENOENT")) return structuredClone(this.#empty);
      if (!(error instanceof SyntaxError || v.isValiError(error))) throw error;
      // Both kinds of error quote the file, which holds tokens.
      const fault = v.isValiError(error)
        ? `is not in format ${this.#empty.version} (at "${v.getDotPath(error.issues[0]) ?? "the top"}")`
        : "is not valid JSON";
      throw new CliError("BAD_STATE_FILE", `${this.#path} ${fault}.`, {
        hint: "Move it away and run `zombiectl login`, or set ZOMBIE_STATE_DIR to another folder.",
      });
    }
  }

  /** `change` edits the state in place. */
  async update<Result>(change: (state: State) => Result): Promise<Result> {
    const [{ default: lockfile }, { default: writeAtomically }] = await Promise.all([
      import("proper-lockfile"),
      import("write-file-atomic"),
    ]);
    mkdirSync(stateDirectory(), { recursive: true, mode: 0o700 });
    const release = await lockfile.lock(this.#path, { realpath: false, retries: LOCK_RETRIES });
    try {
      const state = this.read();
      const result = change(state);
      await writeAtomically(this.#path, `${JSON.stringify(state, null, 2)}\n`, { mode: 0o600 });
      return result;
    } finally {
      await release();
    }
  }
}
