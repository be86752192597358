import { isProblem } from "../../../errors/problem.ts";

/** For `reconcile`: a look-up that the service refuses says nothing about the write. */
export async function orUnknown<Result>(lookUp: Promise<Result>): Promise<Result | undefined> {
  try {
    return await lookUp;
  } catch (error) {
    if (isProblem(error)) return undefined;
    throw error;
  }
}

/** Where a look-up starts: a little before the call, since the service's clock is not ours. */
export const lookBackTo = (startedAt: number): Date => new Date(startedAt - 5 * 60_000);
