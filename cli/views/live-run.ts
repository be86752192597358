import type { EventRow, Frame } from "../../src/history/shapes.ts";
import { oneLine } from "../output/format.ts";
import { type Line, print, warning } from "../output/print.ts";
import { dim, render } from "../output/text.ts";
import { causeLines, outcome, stepLines } from "./event.ts";

export function approvalLines({ gate_id, proposed_action }: Frame & { kind: "approval_requested" }): Line[] {
  return [
    warning(`The run waits for approval: ${oneLine(proposed_action, 200)}`),
    dim(`  zombiectl approval approve ${gate_id}`),
    dim(`  zombiectl approval deny ${gate_id}`),
  ];
}

/** Prints a run as it happens: the model's words on stdout, and everything else through `note`. */
export class LiveRun {
  readonly #note: (...lines: Line[]) => void;
  /** Parallel calls finish in any order, and frames tell them apart only by name. */
  readonly #calls: { name: string; given: unknown }[] = [];
  #streamed = "";
  #isMidLine = false;

  constructor(note: (...lines: Line[]) => void) {
    this.#note = note;
  }

  show(frame: Frame): void {
    switch (frame.kind) {
      case "chunk":
        this.#streamed += frame.text;
        if (frame.text) this.#isMidLine = !frame.text.endsWith("\n");
        process.stdout.write(render(frame.text));
        break;
      case "tool_call_started":
        this.#calls.push({ name: frame.name, given: frame.args_redacted });
        this.#endLine();
        break;
      case "tool_call_completed": {
        const index = this.#calls.findIndex(({ name }) => name === frame.name);
        const [call] = index < 0 ? [] : this.#calls.splice(index, 1);
        this.#aside(stepLines({ ...frame, arguments: call?.given }));
        break;
      }
      case "approval_requested":
        this.#aside(approvalLines(frame));
        break;
      case "event_complete":
        if (frame.continued_by) this.#aside([dim(`  continues as ${frame.continued_by}`)]);
    }
  }

  finish(event: EventRow): void {
    this.#endLine();
    const reply = event.response_text?.trim();
    // Frames can be lost in a restart; the stored reply cannot.
    if (reply && !this.#streamed.includes(reply)) print(reply);
    this.#note(["  ", outcome(event)], ...causeLines(event));
  }

  #aside(lines: Line[]): void {
    this.#endLine();
    this.#note(...lines);
  }

  #endLine(): void {
    if (this.#isMidLine) print("");
    this.#isMidLine = false;
  }
}
