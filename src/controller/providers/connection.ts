import { TrustError, UsageError } from "../../host/errors.ts";
import { addressOf, catalog, takesKey } from "./catalog.ts";
import { diagnose, type Fault } from "./faults.ts";
import { findKey, type Key, keyRemedy } from "./keys.ts";
import type { ProviderName } from "./model.ts";
import type { Provider } from "./provider.ts";
import { errorFor } from "./remedies.ts";
import { type Outcome, withRetries } from "./retry.ts";
import type { ModelSettings } from "./settings.ts";

export interface ConnectionOptions {
  settings: ModelSettings;
  onNotice?: (text: string) => void;
  /** In place of the user's current key. */
  key?: Key;
}

export interface CallOptions {
  retries: number;
  signal?: AbortSignal;
  /** Named in the error, if the provider does not have it. */
  model?: string;
}

const lookUpTimeoutMs = 30_000;
const longestDetail = 400;

/** A provider with its key and address. Its calls are retried, and its faults never show the key. */
export class Connection {
  private constructor(
    readonly name: ProviderName,
    private readonly provider: Provider,
    private readonly url: string,
    private readonly options: ConnectionOptions,
  ) {}

  /** Loads the provider's SDK. It makes no request. */
  static async to(name: ProviderName, options: ConnectionOptions): Promise<Connection> {
    const { settings } = options;
    const key = options.key ?? requiredKey(name);
    const url = addressOf(name);

    const [{ createProvider }, { createFetch }] = await Promise.all([
      catalog[name].load(),
      import("./transport.ts"),
    ]);
    const fetch = createFetch(url, settings.stall_seconds);
    return new Connection(name, createProvider({ url, key: key?.value ?? "", fetch, settings }), url, {
      ...options,
      key,
    });
  }

  /** Runs `work` until it succeeds or its fault is final. */
  attempt<T>(
    work: (provider: Provider) => Promise<T>,
    { retries, signal }: CallOptions,
  ): Promise<Outcome<T>> {
    const once = (): Promise<Outcome<T>> =>
      work(this.provider).then(
        (value) => ({ value }),
        (error: unknown) => ({ fault: this.faultIn(error) }),
      );
    const onRetry = ({ detail }: Fault, waitMs: number, retry: number): void =>
      this.notice(`${detail}. Retry ${retry} of ${retries} in ${Math.round(waitMs / 1000)} s.`);

    return withRetries(once, { retries, signal, onRetry });
  }

  /** Makes a call that is answered at once if at all, and throws its fault. */
  async lookUp<T>(
    work: (provider: Provider, signal: AbortSignal) => Promise<T>,
    options: CallOptions,
  ): Promise<T> {
    const outcome = await this.attempt(
      (provider) => within(lookUpTimeoutMs, options.signal, (signal) => work(provider, signal)),
      options,
    );
    if ("fault" in outcome) throw this.errorFor(outcome.fault, options.model);
    return outcome.value;
  }

  errorFor(fault: Fault, model?: string): TrustError {
    return errorFor(fault, {
      provider: this.name,
      url: this.url,
      keyVariable: this.options.key?.variable,
      model,
    });
  }

  notice(text: string): void {
    this.options.onNotice?.(`${catalog[this.name].label}: ${text}`);
  }

  private faultIn(error: unknown): Fault {
    if (error instanceof TrustError) throw error;

    const fault = diagnose(error, this.provider.signs);
    const { key } = this.options;
    const detail = key ? fault.detail.replaceAll(key.value, "[key]") : fault.detail;
    return {
      ...fault,
      detail: detail
        .replace(/\s+/g, " ")
        .slice(0, longestDetail)
        .replace(/[. ]+$/, ""),
    };
  }
}

function requiredKey(provider: ProviderName): Key | undefined {
  if (!takesKey(provider)) return undefined;

  const key = findKey(provider);
  if (key) return key;
  throw new UsageError(`There is no key for ${catalog[provider].label}.`, keyRemedy(provider));
}

/** Not `AbortSignal.timeout`: Node 20 can collect that signal once only `AbortSignal.any` holds it. */
async function within<T>(
  limitMs: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new Error(`silent for ${limitMs / 1000} s`)), limitMs);

  try {
    return await work(outer ? AbortSignal.any([outer, deadline.signal]) : deadline.signal);
  } catch (error) {
    throw deadline.signal.reason ?? error;
  } finally {
    clearTimeout(timer);
  }
}
