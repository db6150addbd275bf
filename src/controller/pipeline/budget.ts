import { RefusalError } from "../../host/errors.ts";
import { counted, formatDuration } from "../../host/units.ts";
import type { Usage } from "../providers/model.ts";

/** A run has used what the user allows it. It can be resumed with more. */
export class LimitError extends RefusalError {
  override readonly name = "LimitError";
}

export interface Allowance {
  tokens?: number;
  seconds: number;
  jumps: number;
}

export class Budget {
  readonly usage: Usage;

  constructor(
    private readonly allowance: Allowance,
    used: Usage,
  ) {
    this.usage = used;
  }

  spend({ inputTokens, cachedTokens, outputTokens }: Usage): void {
    this.usage.inputTokens += inputTokens;
    this.usage.cachedTokens += cachedTokens;
    this.usage.outputTokens += outputTokens;
  }

  checkTokens(): void {
    const { tokens = Number.POSITIVE_INFINITY } = this.allowance;
    if (this.usage.inputTokens + this.usage.outputTokens < tokens) return;
    throw new LimitError(
      `It reached the limit of ${counted(tokens, "token")}.`,
      "`trust resume --max-tokens N` goes on with more.",
    );
  }

  checkJumps(jumps: number): void {
    if (jumps <= this.allowance.jumps) return;
    const remedy = "Raise pipeline.max_jumps, and `trust resume` goes on.";
    throw new LimitError(`It reached the limit of ${counted(this.allowance.jumps, "jump")}.`, remedy);
  }

  /** Aborts when the time is up, counting the time that the run has had already. */
  deadline(usedSeconds: number): AbortSignal {
    const controller = new AbortController();
    const { seconds } = this.allowance;
    const fault = new LimitError(
      `It reached the limit of ${formatDuration(seconds)}.`,
      "`trust resume --max-time TIME` goes on with more.",
    );

    if (usedSeconds >= seconds) controller.abort(fault);
    else setTimeout(() => controller.abort(fault), (seconds - usedSeconds) * 1000).unref();
    return controller.signal;
  }
}
