import type { Model } from "../providers/model.ts";
import type { Manifest } from "../sandbox/environments.ts";

/** All that a run cannot repeat by itself: the model's replies, and the versions that a registry resolves. */
export interface Tape extends Model {
  manifests(key: string, resolve: () => Promise<Manifest[]>): Promise<Manifest[]>;
  /** Called when the stages are over, with how often each ran. It throws if that is not as recorded. */
  finish?(visits: Partial<Record<string, number>>): void;
}

export function liveTape(model: Model): Tape {
  return { complete: (request) => model.complete(request), manifests: (_key, resolve) => resolve() };
}
