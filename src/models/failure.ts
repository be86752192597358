import { Problem } from "../errors/problem.ts";

interface Outcome {
  retryable: boolean;
  refused: boolean;
  overflow?: boolean;
  retryAfterMs?: number;
  hint?: string;
}

/** One failed attempt to call a model. Its message is short, and never holds the key. */
export class ModelFailure extends Problem {
  /** The same request may work later. */
  readonly retryable: boolean;
  /** How long the provider asked us to wait. */
  readonly retryAfterMs: number | undefined;
  /** The prompt was too large; a shorter one may work. */
  readonly overflow: boolean;
  /** The provider refused the request or was never reached, so the attempt is free. */
  readonly refused: boolean;

  constructor(message: string, { retryable, refused, overflow = false, retryAfterMs, hint }: Outcome) {
    super(overflow ? "UZ-PROVIDER-007" : retryable ? "UZ-PROVIDER-005" : "UZ-PROVIDER-006", message, {
      hint,
    });
    this.retryable = retryable;
    this.retryAfterMs = retryAfterMs;
    this.overflow = overflow;
    this.refused = refused;
  }
}
