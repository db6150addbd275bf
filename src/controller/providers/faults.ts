import { messageOf } from "../../host/errors.ts";

/** What an API answered instead of a reply, at the start of a stream or in the middle of one. */
export class ApiFault extends Error {
  override readonly name = "ApiFault";

  constructor(
    readonly status: number,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export type FaultKind =
  | "unreachable"
  | "transient"
  | "bad_key"
  | "account"
  | "unknown_model"
  | "too_long"
  | "stale_native"
  | "malformed_call"
  | "rejected";

/** The wording by which a provider's faults are known, where their status does not tell. */
export type FaultSigns = Partial<Record<FaultKind, RegExp>>;

export interface Fault {
  kind: FaultKind;
  detail: string;
  retryAfterMs?: number;
}

const kindsByStatus: Record<number, FaultKind> = {
  401: "bad_key",
  402: "account",
  403: "account",
  404: "unknown_model",
  408: "transient",
  409: "transient",
  413: "too_long",
  429: "transient",
  499: "transient",
};

export function diagnose(error: unknown, signs: FaultSigns = {}): Fault {
  const causes = causesOf(error);
  const answer = causes.find((cause) => cause instanceof ApiFault);
  if (!answer) return { kind: "unreachable", detail: messageOf(causes.findLast(messageOf) ?? error) };

  const { status, message, retryAfterMs } = answer;
  const kinds = Object.keys(signs) as FaultKind[];
  const kind =
    kinds.find((candidate) => signs[candidate]?.test(message)) ??
    kindsByStatus[status] ??
    (status >= 500 ? "transient" : "rejected");
  return { kind, detail: `${status} ${message}`, retryAfterMs };
}

/** The SDKs and fetch each wrap what was thrown below them. */
function causesOf(error: unknown): unknown[] {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? [error, ...causesOf(inner)] : [error];
}
