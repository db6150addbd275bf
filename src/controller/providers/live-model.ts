import type { Connection } from "./connection.ts";
import type { Fault } from "./faults.ts";
import { historyFor, type Step } from "./history.ts";
import type { Model, ModelRequest, Reply } from "./model.ts";
import type { Answer, OpenModel } from "./provider.ts";
import type { Outcome } from "./retry.ts";

/** One model of one provider. */
export class LiveModel implements Model {
  /** As the user would write it: PROVIDER:MODEL. */
  readonly name: string;
  private opened: OpenModel | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly model: string,
    private readonly retries: number,
  ) {
    this.name = `${connection.name}:${model}`;
  }

  /** Learns the model's limits, once. It throws if the key is wrong or there is no such model. */
  async open(retries: number, signal?: AbortSignal): Promise<OpenModel> {
    const { model } = this;
    this.opened ??= await this.connection.lookUp((provider, limit) => provider.open(model, limit), {
      retries,
      signal,
      model,
    });
    return this.opened;
  }

  async complete(request: ModelRequest): Promise<Reply> {
    const { connection, model, retries } = this;
    const { window, ask } = await this.open(retries, request.signal);
    const author = { provider: connection.name, model };

    // Two of the SDKs leave a listener on the signal of each call, so they are not given the run's own.
    const signal = AbortSignal.any([request.signal]);
    const send = (history: Step[]): Promise<Outcome<Answer>> =>
      connection.attempt(() => ask({ ...request, history, signal }), { retries, signal });

    const outcome = await send(historyFor(request.messages, author));
    if (!("fault" in outcome && outcome.fault.kind === "stale_native")) {
      return { ...author, window, ...this.answerIn(outcome) };
    }

    // Signatures are bound to the account and the prompts, and either can change before a resume.
    connection.notice(`${model} no longer accepts its earlier reasoning, and goes on without it.`);
    const answer = this.answerIn(await send(historyFor(request.messages)));
    return { ...author, window, ...answer, dropsEarlierNative: true };
  }

  private answerIn(outcome: Outcome<Answer>): Answer {
    return "value" in outcome ? storable(outcome.value) : this.answerFor(outcome.fault);
  }

  /** Two faults are outcomes that the agent can act on. */
  private answerFor(fault: Fault): Answer {
    const nothing = { text: "", calls: [], usage: { inputTokens: 0, cachedTokens: 0, outputTokens: 0 } };

    if (fault.kind === "too_long") return { ...nothing, stop: "context_full" };
    if (fault.kind === "malformed_call") return { ...nothing, stop: "malformed_call" };
    throw this.connection.errorFor(fault, this.model);
  }
}

/** The native parts of a cut or empty reply are not a turn that its API would take back. */
function storable({ native, ...answer }: Answer): Answer {
  if (answer.stop !== "done") return { ...answer, calls: [] };
  if (!answer.text.trim() && answer.calls.length === 0) return answer;

  // A copy, so that nothing done to a call's input can change the signed parts.
  return { ...answer, native: JSON.parse(JSON.stringify(native)) };
}
