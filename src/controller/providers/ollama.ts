import { type ChatRequest, type ChatResponse, type Message, Ollama, type ShowResponse } from "ollama/browser";
import { UsageError } from "../../host/errors.ts";
import { ApiFault } from "./faults.ts";
import { argumentsOf, type Step } from "./history.ts";
import type { Reply } from "./model.ts";
import type { Access, Answer, OpenModel, Prompt, Provider } from "./provider.ts";

interface Limits {
  /** The prompt and the reply together. */
  context: number;
  window: number;
}

/** The server knows these two fields; its client's types do not. */
type StrictChatRequest = ChatRequest & { stream: true; truncate: false; shift: false };

const pullRemedy = "Pull a model that takes tools, such as with `ollama pull qwen3-coder`.";

export function createProvider(access: Access): Provider {
  return {
    signs: {
      too_long: /(exceeds|longer than) the (available )?context/i,
      malformed_call: /pars(e|ing) tool call|tool call pars|XML syntax error/i,
      rejected: /requires more system memory/i,
    },
    verify: async (signal) => void (await clientFor(access, signal).list()),
    defaultModel: (signal) => largestWithTools(clientFor(access, signal)),
    open: (model, signal) => open(access, model, signal),
  };
}

/** The client takes no signal, and its own `abort()` would stop other modules' streams too. */
function clientFor({ url, fetch }: Access, signal: AbortSignal): Ollama {
  return new Ollama({ host: url, fetch: (target, init) => fetch(target, { ...init, signal }) });
}

async function largestWithTools(client: Ollama): Promise<string> {
  const { models } = await client.list();
  // A cloud model is listed like the others, but would send the project off this machine unasked.
  const local = models.filter((model) => !("remote_host" in model));

  for (const { name } of local.sort((a, b) => b.size - a.size)) {
    if (takesTools(await client.show({ model: name }))) return name;
  }
  throw new UsageError("Ollama has no local model that takes tools.", pullRemedy);
}

/** Old servers list no capabilities. */
function takesTools({ capabilities }: ShowResponse): boolean {
  return capabilities?.includes("tools") ?? true;
}

async function open(access: Access, model: string, signal: AbortSignal): Promise<OpenModel> {
  const shown = await clientFor(access, signal).show({ model });
  if (!takesTools(shown)) throw new UsageError(`The Ollama model ${model} does not take tools.`, pullRemedy);

  const trained = Object.entries(shown.model_info ?? {}).find(([key]) => /^[^.]+\.context_length$/.test(key));
  const context = Math.min(access.settings.ollama_context, Number(trained?.[1] ?? Number.POSITIVE_INFINITY));
  const limits = { context, window: Math.floor(context * 0.75) };

  return {
    window: limits.window,
    ask: (prompt) => ask(clientFor(access, prompt.signal), model, limits, prompt),
  };
}

async function ask(client: Ollama, model: string, limits: Limits, prompt: Prompt): Promise<Answer> {
  const messages = [{ role: "system", content: prompt.system }, ...prompt.history.flatMap(toMessages)];
  const request: StrictChatRequest = {
    model,
    messages,
    tools: prompt.tools.map((tool) => ({ type: "function", function: tool })),
    options: { num_ctx: limits.context, num_predict: limits.context },
    stream: true,
    truncate: false,
    shift: false,
    // The loaded model holds the prompt cache, and by default is unloaded during a long test run.
    keep_alive: "30m",
  };
  const { message, last } = await collect(await client.chat(request), prompt);

  return {
    text: message.content,
    calls: (message.tool_calls ?? []).map(({ function: call }, position) => ({
      id: `call_${position}`,
      name: call.name,
      input: call.arguments ?? {},
    })),
    stop: stopOf(last, messages, limits),
    usage: { inputTokens: last.prompt_eval_count ?? 0, cachedTokens: 0, outputTokens: last.eval_count ?? 0 },
    native: message,
  };
}

function toMessages(step: Step): Message[] {
  if (step.role === "user") return [{ role: "user", content: step.text }];
  if (step.role === "tool") {
    return step.results.map(({ name, output, isError }) => ({
      role: "tool",
      tool_name: name,
      content: isError ? `Error: ${output}` : output,
    }));
  }
  if (step.native) return [step.native as Message];

  const calls = step.calls.map((call) => ({ function: { name: call.name, arguments: argumentsOf(call) } }));
  return [{ role: "assistant", content: step.text, tool_calls: calls }];
}

async function collect(
  stream: AsyncIterable<ChatResponse>,
  { onText }: Prompt,
): Promise<{ message: Message; last: ChatResponse }> {
  const message: Message = { role: "assistant", content: "" };

  try {
    for await (const chunk of stream) {
      const { content = "", thinking, tool_calls } = chunk.message ?? {};
      if (content) onText?.(content);

      message.content += content;
      if (thinking) message.thinking = (message.thinking ?? "") + thinking;
      if (tool_calls) message.tool_calls = [...(message.tool_calls ?? []), ...tool_calls];
      if (chunk.done) return { message, last: chunk };
    }
  } catch (error) {
    // The client reports the server's error in mid-stream as a plain Error.
    throw error instanceof Error && error.name === "Error" ? new ApiFault(500, error.message) : error;
  }
  throw new Error("the stream ended before the reply did");
}

function stopOf(last: ChatResponse, messages: Message[], limits: Limits): Reply["stop"] {
  if (wasTruncated(last.prompt_eval_count, messages, limits.context)) return "context_full";
  if (last.done_reason !== "length") return "done";
  return last.prompt_eval_count > limits.window ? "context_full" : "output_limit";
}

/**
 * An old server ignores `truncate`. It cuts the prompt to the context or drops whole messages, and
 * answers 200. The size that it reports gives this away, as no word is less than a token.
 */
function wasTruncated(reportedTokens: number, messages: Message[], context: number): boolean {
  const text = messages.map((message) => message.content).join("\n");
  const mayOverflow = text.length > context * 3;
  return reportedTokens >= context || (mayOverflow && reportedTokens < (text.match(/\S+/g)?.length ?? 0));
}
