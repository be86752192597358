import { type Line, warning } from "../output/print.ts";
import { bold } from "../output/text.ts";

/** A new secret, on a line of its own so that it is easy to copy. */
export function shownOnce(secret: string, advice: string): Line[] {
  return ["", ["  ", bold(secret)], "", warning(`It is shown only this once. ${advice}`)];
}
