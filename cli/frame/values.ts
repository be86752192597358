import { InvalidArgumentError } from "commander";
import type { Argument, Flag } from "./command.ts";

export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^\d+$/.test(text) && value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function dollars(text: string): number {
  const value = Number(/^\$?(\d+\.?\d*|\.\d+)$/.exec(text.trim())?.[1]);
  if (value > 0) return value;
  throw new InvalidArgumentError("Give dollars above zero, such as 25 or 0.50, without commas.");
}

export const agentArgument = {
  description: "the agent's name or id",
  completes: "agents",
} as const satisfies Argument;

export const zombieFlag = { ...agentArgument, value: "agent" } as const satisfies Flag;

export const yesFlag = { alias: "-y", description: "do not ask for confirmation" } as const satisfies Flag;

export function pageFlags(defaultLimit: number, maxLimit?: number) {
  return {
    limit: { value: "n", description: "page size", parse: wholeNumber(1, maxLimit), default: defaultLimit },
    cursor: { value: "cursor", description: "go on from an earlier page" },
  } as const satisfies Record<string, Flag>;
}
