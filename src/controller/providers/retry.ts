import { setTimeout as sleep } from "node:timers/promises";
import type { Fault } from "./faults.ts";

export type Outcome<T> = { value: T } | { fault: Fault };

export interface RetryPolicy {
  retries: number;
  signal?: AbortSignal;
  onRetry(fault: Fault, waitMs: number, retry: number): void;
}

const firstWaitMs = 1000;
const longestBackOffMs = 60_000;
/** A longer Retry-After means a spent quota, which a fallback or the user must deal with. */
const longestWaitMs = 300_000;

/** Repeats `attempt` while its fault is one that can pass. An abort throws the signal's reason. */
export async function withRetries<T>(
  attempt: () => Promise<Outcome<T>>,
  policy: RetryPolicy,
): Promise<Outcome<T>> {
  const { retries, signal, onRetry } = policy;

  for (let retry = 1; ; retry++) {
    signal?.throwIfAborted();
    const outcome = await attempt();
    if ("value" in outcome) return outcome;

    signal?.throwIfAborted();
    const waitMs = retry <= retries ? waitBefore(retry, outcome.fault) : undefined;
    if (waitMs === undefined) return outcome;

    onRetry(outcome.fault, waitMs, retry);
    await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

/** How long to wait before a retry, or nothing if there should be none. */
export function waitBefore(retry: number, { kind, retryAfterMs }: Fault): number | undefined {
  if (kind !== "transient" && kind !== "unreachable") return undefined;
  if (retryAfterMs !== undefined) return retryAfterMs <= longestWaitMs ? retryAfterMs : undefined;

  // The jitter keeps parallel modules from all coming back at once.
  return Math.min(firstWaitMs * 2 ** (retry - 1), longestBackOffMs) * (1 + Math.random() / 4);
}
