import type { FaultSigns } from "./faults.ts";
import type { Step } from "./history.ts";
import type { ModelRequest, Reply } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

/** How to reach a provider's API. */
export interface Access {
  url: string;
  /** Empty for a provider that takes none. */
  key: string;
  fetch: typeof fetch;
  settings: ModelSettings;
}

export interface Prompt extends Pick<ModelRequest, "system" | "tools" | "signal" | "onText"> {
  history: Step[];
}

export type Answer = Pick<Reply, "text" | "calls" | "stop" | "usage" | "native">;

export interface OpenModel {
  window: number;
  ask(prompt: Prompt): Promise<Answer>;
}

/** One maker's API. Each method makes one attempt: retries and the naming of faults are the caller's. */
export interface Provider {
  signs: FaultSigns;
  /** A free call, which fails if the key is wrong or the server is away. */
  verify(signal: AbortSignal): Promise<void>;
  defaultModel(signal: AbortSignal): Promise<string>;
  /** Looks up the model's limits, and so fails if there is no such model. */
  open(model: string, signal: AbortSignal): Promise<OpenModel>;
}
