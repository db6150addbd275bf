/** What the agent loop knows of a model. Every value here is plain JSON, and is stored in checkpoints. */

export const providerNames = ["claude", "google", "ollama"] as const;
export type ProviderName = (typeof providerNames)[number];

export const roles = ["planner", "scaffolder", "tester", "implementer", "repairer"] as const;
export type Role = (typeof roles)[number];

export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON Schema for an object. */
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  /** Unique within its reply. */
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResult {
  callId: string;
  name: string;
  output: string;
  isError: boolean;
}

export interface Usage {
  /** The whole prompt, cached parts included. */
  inputTokens: number;
  /** The part of `inputTokens` that was read from the provider's cache. */
  cachedTokens: number;
  outputTokens: number;
}

export interface Reply {
  provider: ProviderName;
  model: string;
  text: string;
  /** Empty unless `stop` is "done": a cut or malformed call is never run. */
  calls: ToolCall[];
  stop: "done" | "output_limit" | "context_full" | "malformed_call" | "refused";
  usage: Usage;
  /** How many tokens fit in this model's prompt, with room left for a reply. */
  window: number;
  /** The provider's own parts (thinking blocks, signatures). They go back unchanged to the same model. */
  native?: unknown;
  /** The provider rejected the native parts of earlier replies, so those are not sent again. */
  dropsEarlierNative?: true;
}

export type Message =
  | { role: "user"; text: string }
  | { role: "assistant"; reply: Reply }
  | { role: "tool"; results: ToolResult[] };

/** Where in a run a request is made. A recording is keyed by this. */
export interface Turn {
  module: string;
  stage: string;
  attempt: number;
  turn: number;
}

export interface ModelRequest {
  role: Role;
  turn: Turn;
  system: string;
  tools: ToolDefinition[];
  /** Append-only. It starts with a user message, and ends with a user or a tool message. */
  messages: Message[];
  signal: AbortSignal;
  /** Called with the reply's text as it streams in. After a retry it starts again. */
  onText?: (text: string) => void;
}

export interface Model {
  complete(request: ModelRequest): Promise<Reply>;
}
