import type { SandboxSettings } from "../config/sandbox-settings.ts";
import type { Facts } from "../store/facts.ts";
import type { SnapshotStore } from "../workspace/snapshots.ts";

/** How long work reaches the person who is waiting for it. */
export interface Attendant {
  /** A line that stays. */
  notice(text: string): void;
  /** A line of detail that the next one replaces. */
  detail(text: string): void;
  /** A yes-or-no question. Undefined when nobody can answer. */
  confirm?(question: string): Promise<boolean>;
}

export interface SandboxContext {
  settings: SandboxSettings;
  store: SnapshotStore;
  facts: Facts;
  attendant: Attendant;
}
