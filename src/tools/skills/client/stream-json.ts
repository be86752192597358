import { isProblem } from "../../../errors/problem.ts";
import { type Call, type Caller, type Service, send, serviceFault } from "./client.ts";

/** By a path such as `$.items.*`, what to do with each value at that path. */
export type Readers = Record<string, (value: never) => void>;

/** Reads a JSON answer of any size as it arrives, holding one record at a time. Numbers are plain doubles. */
export async function sendForRecords(
  service: Service,
  caller: Caller,
  call: Call,
  readers: Readers,
): Promise<void> {
  const { JSONParser } = await import("@streamparser/json");
  const response = await send(service, caller, { ...call, streamed: true });
  const parser = new JSONParser({ paths: Object.keys(readers), keepStack: false });
  const ready: [path: string, value: unknown][] = [];
  parser.onValue = ({ value, key, stack }) => {
    const keys = [...stack.slice(1).map((parent) => parent.key), key];
    ready.push([["$", ...keys.map((each) => (typeof each === "number" ? "*" : each))].join("."), value]);
  };
  const notJson = () => serviceFault(call, `${service.title}'s answer is not JSON, or broke off.`);
  parser.onError = () => {
    throw notJson();
  };

  try {
    for await (const piece of response.body) {
      parser.write(piece);
      for (const [path, value] of ready.splice(0)) readers[path]?.(value as never);
    }
  } catch (error) {
    throw isProblem(error) ? serviceFault(call, error.message) : error;
  }
  if (!parser.isEnded) throw notJson();
}
