/** The terms, the same for every API, in which a test plays the model. */

export interface FakeCall {
  name: string;
  input: Record<string, unknown>;
}

export interface FakeMessage {
  role: "user" | "assistant" | "tool";
  text: string;
  calls: FakeCall[];
  results: { name: string; output: string; isError: boolean }[];
}

export interface FakeRequest {
  model: string;
  system: string;
  tools: string[];
  messages: FakeMessage[];
  /** Aborted when the client goes away before it has its answer. */
  signal: AbortSignal;
  /** The request as it was sent. */
  body: Wire;
}

export interface FakeAnswer {
  text?: string;
  calls?: FakeCall[];
  usage?: { inputTokens?: number; cachedTokens?: number; outputTokens?: number };
  stop?: "done" | "output_limit" | "malformed_call" | "refused";
  /** A stop reason in the API's own words, in place of `stop`. */
  nativeStop?: string;
}

export type FakeFault =
  /** An error status. `retryAfter` is in seconds; 0 makes the retry immediate. */
  | { fault: "status"; status: number; message?: string; retryAfter?: number }
  /** The API's own answer to a prompt that does not fit. */
  | { fault: "too_long" }
  /** After some text: an error event, a broken connection, a clean but early end, or silence. */
  | { fault: "stream_error" | "disconnect" | "early_end" | "stall" };

export type FakeReply = FakeAnswer | FakeFault;
export type Script = (request: FakeRequest) => FakeReply | Promise<FakeReply>;

export interface FakeOptions {
  /** The models that exist. By default, any whose name does not hold "missing". */
  models?: string[];
  /** The context of every model, in tokens of four characters. */
  context?: number;
  /** How often a stream is kept alive while the script thinks. */
  pingMs?: number;
  /** Claude: a gateway with no models API. Ollama: a server that ignores `truncate: false`. */
  limited?: boolean;
}

// biome-ignore lint/suspicious/noExplicitAny: JSON from the wire, which the fakes exist to check.
export type Wire = any;

export function message(role: FakeMessage["role"], fields: Partial<FakeMessage>): FakeMessage {
  return { role, text: "", calls: [], results: [], ...fields };
}

/** Gives the replies in turn, and the last one from then on. */
export function inTurn(...replies: FakeReply[]): Script {
  let next = 0;
  return () => replies[Math.min(next++, replies.length - 1)];
}
