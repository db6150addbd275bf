import { TrustError } from "../../host/errors.ts";
import type { Model, ModelRequest, Reply, Role } from "./model.ts";

export interface NamedModel extends Model {
  name: string;
}

/** Sends each request to the first model in its role's chain that has not failed. */
export class Router implements Model {
  /** A failed model stays out: going back would cost its retries again, and the prompt cache. */
  private readonly failed = new Set<NamedModel>();

  constructor(
    private readonly chains: Record<Role, NamedModel[]>,
    private readonly onNotice: (text: string) => void,
  ) {}

  async complete(request: ModelRequest): Promise<Reply> {
    const chain = this.chains[request.role];

    for (let model = this.firstIn(chain); model; ) {
      try {
        return await model.complete(request);
      } catch (error) {
        request.signal.throwIfAborted();
        model = this.replace(model, chain, error);
      }
    }
    throw new Error(`The role ${request.role} has no model.`);
  }

  /** The model that takes over from one that failed. With none left, the fault is thrown. */
  private replace(model: NamedModel, chain: NamedModel[], error: unknown): NamedModel {
    const next = chain.find((other) => other !== model && !this.failed.has(other));
    if (!next || !(error instanceof TrustError)) throw error;

    if (!this.failed.has(model))
      this.onNotice(`${error.message} Falling back from ${model.name} to ${next.name}.`);
    this.failed.add(model);
    return next;
  }

  private firstIn(chain: NamedModel[]): NamedModel | undefined {
    return chain.find((model) => !this.failed.has(model)) ?? chain.at(-1);
  }
}
