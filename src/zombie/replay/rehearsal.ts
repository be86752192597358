import { isDeepStrictEqual } from "node:util";
import { isProblem, Problem } from "../../errors/problem.ts";
import { isErrorCode } from "../../errors/registry.ts";
import { NotSent } from "../../firewall/firewall.ts";
import type { RecordedCall } from "../../history/recording.ts";
import type { Tool, ToolContext } from "../../tools/tool.ts";
import type { Entry } from "../store/journal.ts";

const NOT_SENT = "Dry run: this call was accepted, but not made. Go on as if it had worked.";

function outcomeOf({ result = "", error }: RecordedCall): string {
  if (error) throw new Problem(isErrorCode(error.code) ? error.code : "UZ-TOOL-002", error.message, error);
  return result;
}

/** Another model may give an optional argument that the recorded one left out, or the reverse. */
function agree(recorded: unknown, args: unknown): boolean {
  const shared = Object.keys(Object(recorded)).filter((key) => key in Object(args));
  return (
    shared.length > 0 && shared.every((key) => isDeepStrictEqual(Object(recorded)[key], Object(args)[key]))
  );
}

/**
 * The tools of a dry run. A call goes through its tool and the firewall as ever, up to the point where
 * it would leave, so that every permission is checked; the recording then answers in the service's place.
 */
export class Rehearsal {
  readonly #calls: RecordedCall[];
  readonly #used = new Set<RecordedCall>();

  constructor(entries: Entry[]) {
    this.#calls = entries.flatMap((entry) => (entry.kind === "recorded" ? [entry.call] : []));
  }

  async make(
    tool: Tool,
    args: unknown,
    context: ToolContext,
  ): Promise<{ result: unknown; isSimulated: boolean }> {
    const effect = tool.effect(args);
    if (tool.name === "delegate") return { result: await tool.run(args, context), isSimulated: false };
    if (effect === "internal")
      return { result: this.#find(tool, args)?.result ?? NOT_SENT, isSimulated: true };

    const attempt = await tool.run(args, context).then(
      (result) => ({ result }),
      (error: unknown) => ({ error }),
    );
    const reachedOut = "error" in attempt && NotSent.caused(attempt.error);
    if (effect === "write" && reachedOut) {
      const like =
        this.#find(tool, args) ?? this.#calls.find(({ name, error }) => name === tool.name && !error);
      return { result: like?.result ?? NOT_SENT, isSimulated: true };
    }
    const isRefused =
      "error" in attempt && !reachedOut && !(isProblem(attempt.error) && tool.name.startsWith("result_"));
    const recorded = effect === "read" && !isRefused ? this.#find(tool, args, reachedOut) : undefined;
    if (recorded) return { result: outcomeOf(recorded), isSimulated: false };
    if ("result" in attempt) return { result: attempt.result, isSimulated: false };
    if (!reachedOut) throw attempt.error;
    throw new Problem(
      "UZ-TOOL-010",
      `The recorded run did not make this ${tool.name} call, so a dry run has no answer to it.`,
    );
  }

  /** Equal calls get their recorded answers in order, and then the last one again. */
  #find({ name }: Tool, args: unknown, loosely = false): RecordedCall | undefined {
    const plain = JSON.parse(JSON.stringify(args));
    const named = this.#calls.filter((call) => call.name === name);
    const equal = named.filter((call) => isDeepStrictEqual(call.arguments, plain));
    const fitting =
      equal.length > 0 || !loosely ? equal : named.filter((call) => agree(call.arguments, plain));
    const found = fitting.find((call) => !this.#used.has(call)) ?? fitting.at(-1);
    if (found) this.#used.add(found);
    return found;
  }
}
