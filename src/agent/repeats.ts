import { Problem } from "../errors/problem.ts";

const WARN_AT = 3;
const STOP_AT = 5;

/** Notices a model that goes round in circles, whatever the length of the circle. */
export class Repeats {
  readonly #seen = new Map<string, number>();

  /** Counts a turn's steps, each once. Returns a warning for the model, and throws when warnings did not help. */
  count(steps: { name: string; signature: string }[]): string | undefined {
    let warning: string | undefined;
    for (const [signature, name] of new Map(steps.map((step) => [step.signature, step.name]))) {
      const times = (this.#seen.get(signature) ?? 0) + 1;
      this.#seen.set(signature, times);
      if (times >= STOP_AT)
        throw new Problem("UZ-RUN-002", `The model repeated ${name} ${times} times and got no further.`);
      if (times >= WARN_AT)
        warning = `You have repeated ${name} ${times} times. Do something else or finish; the run stops at ${STOP_AT}.`;
    }
    return warning;
  }
}
