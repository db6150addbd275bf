import Anthropic, { APIError } from "@anthropic-ai/sdk";
import { ApiFault, diagnose } from "./faults.ts";
import { type AssistantStep, argumentsOf, type Step } from "./history.ts";
import type { Reply } from "./model.ts";
import type { Access, Answer, OpenModel, Prompt, Provider } from "./provider.ts";

type ModelParameters = Pick<Anthropic.MessageStreamParams, "model" | "max_tokens" | "thinking">;

const longestReply = 64_000;
/** For a gateway that does not serve the models API. */
const assumedLimits = { input: 200_000, output: 32_000 };

const stops: Record<Anthropic.StopReason, Reply["stop"]> = {
  end_turn: "done",
  tool_use: "done",
  stop_sequence: "done",
  max_tokens: "output_limit",
  pause_turn: "output_limit",
  model_context_window_exceeded: "context_full",
  schema_enforcement_failed: "malformed_call",
  refusal: "refused",
};

/** An error in mid-stream has a type and no status. */
const statusByType: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  rate_limit_error: 429,
  overloaded_error: 529,
};

export function createProvider({ url, key, fetch, settings }: Access): Provider {
  const client = new Anthropic({
    apiKey: key,
    baseURL: url,
    fetch,
    maxRetries: 0,
    timeout: settings.stall_seconds * 1000,
    streamIdleTimeout: null,
    logLevel: "off",
  });

  return {
    signs: {
      too_long: /prompt is too long|exceed context limit/i,
      stale_native: /invalid `?signature`? in `?thinking|bound to a different conversation/i,
      account: /credit balance|usage limits|spend limit/i,
    },
    verify: async (signal) => void (await client.models.list({ limit: 1 }, { signal })),
    defaultModel: async () => "claude-opus-5-6",
    open: (model, signal) => open(client, model, signal),
  };
}

async function open(client: Anthropic, model: string, signal: AbortSignal): Promise<OpenModel> {
  const info = await lookUp(client, model, signal);
  const parameters: ModelParameters = {
    model,
    max_tokens: Math.min(info?.max_tokens ?? assumedLimits.output, longestReply),
    thinking: info?.capabilities?.thinking.types.adaptive.supported ? { type: "adaptive" } : undefined,
  };

  return {
    window: (info?.max_input_tokens ?? assumedLimits.input) - parameters.max_tokens,
    ask: (prompt) => ask(client, parameters, prompt),
  };
}

/** Nothing if the server has no models API at all, as opposed to no such model. */
async function lookUp(
  client: Anthropic,
  model: string,
  signal: AbortSignal,
): Promise<Anthropic.ModelInfo | undefined> {
  const isAbsent = (error: unknown): boolean => diagnose(error).kind === "unknown_model";

  try {
    return await client.models.retrieve(model, {}, { signal });
  } catch (error) {
    if (!isAbsent(error)) throw error;
    if (await client.models.list({ limit: 1 }, { signal }).then(() => false, isAbsent)) return undefined;
    throw error;
  }
}

async function ask(client: Anthropic, parameters: ModelParameters, prompt: Prompt): Promise<Answer> {
  const cached = { cache_control: { type: "ephemeral" } } as const;
  const stream = client.messages.stream(
    {
      ...parameters,
      // The mark on the request moves along with the history; the one on the system prompt lets the
      // conversations of one role share their start.
      ...cached,
      system: prompt.system.trim() ? [{ type: "text", text: prompt.system, ...cached }] : undefined,
      tools: prompt.tools.map(({ name, description, parameters: schema }) => ({
        name,
        description,
        input_schema: { ...schema, type: "object" },
      })),
      messages: prompt.history.map(toMessage),
    },
    { signal: prompt.signal },
  );
  stream.on("text", (text) => prompt.onText?.(text));

  try {
    return toAnswer(await stream.finalMessage());
  } catch (error) {
    if (!(error instanceof APIError && error.type)) throw error;
    throw new ApiFault(statusByType[error.type] ?? 500, error.apiMessage ?? error.type);
  }
}

function toMessage(step: Step): Anthropic.MessageParam {
  if (step.role === "user") return { role: "user", content: step.text };
  if (step.role === "assistant") return { role: "assistant", content: blocksOf(step) };

  const content = step.results.map(
    ({ callId, output, isError }): Anthropic.ToolResultBlockParam => ({
      type: "tool_result",
      tool_use_id: callId,
      content: output,
      is_error: isError,
    }),
  );
  return { role: "user", content };
}

function blocksOf({ text, calls, native }: AssistantStep): Anthropic.ContentBlockParam[] {
  if (native) return native as Anthropic.ContentBlockParam[];

  const uses = calls.map(
    (call): Anthropic.ToolUseBlockParam => ({
      type: "tool_use",
      id: call.id,
      name: call.name,
      input: argumentsOf(call),
    }),
  );
  return text ? [{ type: "text", text }, ...uses] : uses;
}

function toAnswer({ content, stop_reason, usage }: Anthropic.Message): Answer {
  if (!stop_reason) throw new Error("the stream ended before the reply did");

  const cachedTokens = usage.cache_read_input_tokens ?? 0;
  return {
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    calls: content
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, name, input })),
    stop: stops[stop_reason] ?? "output_limit",
    usage: {
      inputTokens: usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + cachedTokens,
      cachedTokens,
      outputTokens: usage.output_tokens,
    },
    // The API can send a blank text block, but does not take one back.
    native: content.filter((block) => block.type !== "text" || block.text.trim()),
  };
}
