import type { Frame } from "../../src/history/shapes.ts";

/** Only a call's first frame has its arguments. Parallel calls finish in any order, and are told apart by name. */
export class OpenCalls {
  readonly #given = new Map<string, unknown[]>();

  start({ name, args_redacted }: Extract<Frame, { kind: "tool_call_started" }>): void {
    this.#given.set(name, [...(this.#given.get(name) ?? []), args_redacted]);
  }

  /** Gives the arguments of the call that has ended. */
  end({ name }: Extract<Frame, { kind: "tool_call_completed" }>): unknown {
    return this.#given.get(name)?.shift();
  }
}
