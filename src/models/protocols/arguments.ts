/** A tool call's arguments as an object, or `undefined` if the text is not a whole JSON object. */
export function parseArguments(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Servers parse past calls to render them, and would refuse the whole prompt over a malformed one. */
export function resendableArguments(text: string): string {
  return parseArguments(text) ? text : "{}";
}
