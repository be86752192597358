import type { ToolCall } from "../types.ts";
import { parseArguments } from "./arguments.ts";
import { textPiece } from "./protocol.ts";

export interface ToolCallDelta {
  index?: number | null;
  id?: string | number | null;
  function?: { name?: string | null; arguments?: unknown } | null;
  extra_content?: unknown;
}

interface PartialCall extends ToolCall {
  index: number | undefined;
  extra?: unknown;
}

/** Far above what `callModel` accepts. It only keeps a hostile stream from making the search slow. */
const MOST_PARTIAL_CALLS = 1024;

/**
 * Joins streamed pieces into tool calls. By the book, `index` says which call a piece belongs to.
 * Real servers leave it out, send 0 for every call, repeat or renew ids, and resend names.
 */
export class ToolCallJoiner {
  readonly calls: PartialCall[] = [];

  add(delta: ToolCallDelta): void {
    const given = delta.function?.arguments;
    const piece: PartialCall = {
      index: delta.index ?? undefined,
      id: String(delta.id ?? ""),
      name: textPiece(delta.function?.name),
      arguments: typeof given === "object" && given !== null ? JSON.stringify(given) : textPiece(given),
      extra: delta.extra_content,
    };
    const call = this.#owner(piece);
    if (call) join(call, piece);
    else if (piece.id || piece.name || piece.arguments) this.calls.push(piece);
    if (this.calls.length > MOST_PARTIAL_CALLS) throw new RangeError("Too many tool calls");
  }

  /** The call that a piece continues, or `undefined` if it starts one. */
  #owner(piece: PartialCall): PartialCall | undefined {
    const inSlot = (call: PartialCall) => piece.index === undefined || call.index === piece.index;
    const hasId = (call: PartialCall) => piece.id !== "" && call.id === piece.id;
    const call = this.calls.findLast((each) => inSlot(each) && hasId(each)) ?? this.calls.findLast(inSlot);
    if (call) return startsAnother(call, piece) ? undefined : call;
    // An index not seen before, without a name: the server numbers pieces, or names the call later.
    if (piece.name) return undefined;
    if (piece.id) return this.calls.findLast(hasId);
    const last = this.calls.at(-1);
    return last && !isWhole(last.arguments) ? last : undefined;
  }
}

function startsAnother(call: PartialCall, piece: PartialCall): boolean {
  const isNewId = piece.id !== "" && call.id !== "" && piece.id !== call.id;
  if (!piece.name) return isNewId && isWhole(call.arguments) && piece.arguments === "";
  if (!call.name) return false;
  if (piece.name !== call.name) return isNewId || call.arguments !== "";
  if (!isWhole(call.arguments)) return isNewId && (call.arguments === "" || isWhole(piece.arguments));
  // The same tool after whole arguments. Without a new id, a bare or identical piece is only an echo.
  return (
    isNewId || (piece.arguments.trim() !== "" && !isPlaceholder(call) && piece.arguments !== call.arguments)
  );
}

function join(call: PartialCall, piece: PartialCall): void {
  call.id ||= piece.id;
  call.extra ??= piece.extra;
  // A name is resent whole, resent longer, or sent in parts.
  if (piece.name) call.name = piece.name.startsWith(call.name) ? piece.name : call.name + piece.name;
  if (!piece.arguments) return;
  const replaces = piece.arguments.startsWith("{") && (isPlaceholder(call) || restates(call, piece));
  call.arguments = replaces ? piece.arguments : call.arguments + piece.arguments;
}

/** Some servers open a call with `{}`, and then stream its real arguments. */
function isPlaceholder(call: PartialCall): boolean {
  return call.arguments === "{}";
}

/**
 * Some servers send all the arguments so far, or end with a whole copy. A nested object can also
 * begin as its parent does, but only where a value is due.
 */
function restates(call: PartialCall, piece: PartialCall): boolean {
  if (!piece.arguments.startsWith(call.arguments)) return false;
  return !/[:[,]$/.test(call.arguments.trimEnd());
}

function isWhole(text: string): boolean {
  return text.trimEnd().endsWith("}") && parseArguments(text) !== undefined;
}
