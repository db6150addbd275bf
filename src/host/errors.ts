export const exitCodes = { no: 1, usage: 2, noAnswer: 3, review: 4, interrupted: 130 } as const;

/** A fault that the user is shown: what happened, and what to do about it. */
export abstract class TrustError extends Error {
  abstract readonly exitCode: number;

  constructor(
    message: string,
    readonly remedy: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The request was understood, and the answer is no. */
export class RefusalError extends TrustError {
  override readonly name: string = "RefusalError";
  readonly exitCode = exitCodes.no;
}

/** Wrong usage, configuration or credentials. */
export class UsageError extends TrustError {
  override readonly name: string = "UsageError";
  readonly exitCode = exitCodes.usage;
}

/** No answer could be reached, because something that trust relies on failed. */
export class InfrastructureError extends TrustError {
  override readonly name: string = "InfrastructureError";
  readonly exitCode = exitCodes.noAnswer;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export class InterruptedError extends TrustError {
  override readonly name = "InterruptedError";
  readonly exitCode = exitCodes.interrupted;

  constructor() {
    super("Interrupted.", "");
  }
}
