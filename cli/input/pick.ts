import { nearest } from "../../src/text/nearest.ts";
import { CliError, usageError } from "../frame/errors.ts";

interface Kind<Item> {
  noun: string;
  /** The command that lists them. */
  listedBy: string;
  identify: (item: Item) => [id: string, name: string];
}

/** The one item that an id or a name stands for, where the API takes only ids. */
export function pick<Item>(items: Item[], typed: string, { noun, listedBy, identify }: Kind<Item>): Item {
  const [match, ...others] = items.filter((item) => identify(item).includes(typed));
  if (others.length > 0) {
    throw usageError(`More than one ${noun} is named "${typed}".`, `Use its id, from \`${listedBy}\`.`);
  }
  if (match !== undefined) return match;
  const names = items.map((item) => identify(item)[1]);
  throw new CliError("NOT_FOUND", `There is no ${noun} "${typed}".`, {
    hint: `${didYouMean(typed, names)}Run \`${listedBy}\`.`,
  });
}

/** A sentence and a space, or nothing. */
export function didYouMean(typed: string, known: string[]): string {
  const meant = nearest(typed, known);
  return meant === undefined ? "" : `Did you mean "${meant}"? `;
}
