import {
  ApiError,
  type Content,
  type GenerateContentParameters,
  type GenerateContentResponse,
  type GenerateContentResponseUsageMetadata,
  GoogleGenAI,
  type Part,
} from "@google/genai";
import { ApiFault } from "./faults.ts";
import { type AssistantStep, argumentsOf, type Step } from "./history.ts";
import type { Reply, ToolCall, ToolResult, Usage } from "./model.ts";
import type { Access, Answer, Prompt, Provider } from "./provider.ts";

/** For a gateway that reports no limit. */
const assumedWindow = 128_000;
/** What Google accepts in place of a signature, on a call that this model did not make. */
const foreignSignature = "skip_thought_signature_validator";

/** Every other reason is one of the content filters. */
const stops: Record<string, Reply["stop"]> = {
  STOP: "done",
  MAX_TOKENS: "output_limit",
  CONTINUATION: "output_limit",
  OTHER: "output_limit",
  FINISH_REASON_UNSPECIFIED: "output_limit",
  MALFORMED_FUNCTION_CALL: "malformed_call",
  MALFORMED_RESPONSE: "malformed_call",
  UNEXPECTED_TOOL_CALL: "malformed_call",
  TOO_MANY_TOOL_CALLS: "malformed_call",
};

export function createProvider({ url, key, fetch }: Access): Provider {
  const { models } = new GoogleGenAI({ apiKey: key, vertexai: false, httpOptions: { baseUrl: url, fetch } });

  const ask = async (model: string, prompt: Prompt): Promise<Answer> => {
    try {
      return await collect(await models.generateContentStream(toRequest(model, prompt)), prompt);
    } catch (error) {
      throw error instanceof ApiError ? new ApiFault(error.status, error.message) : error;
    }
  };

  return {
    signs: {
      bad_key: /API key (not valid|expired)/i,
      too_long: /input token count.*exceeds|payload size exceeds/i,
      stale_native: /(invalid|corrupted) thought.signature|thought.signature is not valid/i,
      account: /location is not supported|enable billing/i,
    },
    verify: async (abortSignal) => void (await models.list({ config: { pageSize: 1, abortSignal } })),
    defaultModel: async () => "gemini-3.8-flash",
    open: async (model, abortSignal) => {
      // The reply has a limit of its own, and takes nothing from this one.
      const { inputTokenLimit } = await models.get({ model, config: { abortSignal } });
      return { window: inputTokenLimit ?? assumedWindow, ask: (prompt) => ask(model, prompt) };
    },
  };
}

/** Gemini caches a repeated prefix by itself, so there is nothing to mark. */
function toRequest(model: string, { system, tools, history, signal }: Prompt): GenerateContentParameters {
  const functionDeclarations = tools.map(({ name, description, parameters: { $schema: _, ...schema } }) => ({
    name,
    description,
    parametersJsonSchema: schema,
  }));

  return {
    model,
    contents: history.map((step, index) => toContent(step, history[index - 1])),
    config: {
      systemInstruction: system.trim() ? system : undefined,
      tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
      abortSignal: signal,
    },
  };
}

function toContent(step: Step, previous: Step | undefined): Content {
  if (step.role === "user") return { role: "user", parts: [{ text: step.text }] };
  if (step.role === "assistant") return { role: "model", parts: partsOf(step) };

  const asked = previous?.role === "assistant" ? partsOf(previous) : [];
  return { role: "user", parts: step.results.map((result) => toResponse(result, asked)) };
}

function partsOf({ text, calls, native }: AssistantStep): Part[] {
  if (native) return native as Part[];

  const callParts = calls.map((call) => ({
    functionCall: { id: call.id, name: call.name, args: argumentsOf(call) },
    thoughtSignature: foreignSignature,
  }));
  return text ? [{ text }, ...callParts] : callParts;
}

/** Some models give their calls no id, and then the response must have none. */
function toResponse({ callId, name, output, isError }: ToolResult, asked: Part[]): Part {
  const id = asked.some((part) => part.functionCall?.id === callId) ? callId : undefined;
  return { functionResponse: { id, name, response: isError ? { error: output } : { output } } };
}

async function collect(stream: AsyncIterable<GenerateContentResponse>, { onText }: Prompt): Promise<Answer> {
  const parts: Part[] = [];
  let reason: string | undefined;
  let usage: GenerateContentResponseUsageMetadata | undefined;

  for await (const chunk of stream) {
    const candidate = chunk.candidates?.[0];
    reason = chunk.promptFeedback?.blockReason ? "BLOCKED" : (candidate?.finishReason ?? reason);
    usage = chunk.usageMetadata ?? usage;

    for (const part of candidate?.content?.parts ?? []) {
      if (textOf(part)) onText?.(textOf(part));
      // A stream often ends on empty text, which the API takes back only if it carries a signature.
      if (part.text !== "" || part.thoughtSignature) parts.push(part);
    }
  }
  if (!reason) throw new Error("the stream ended before the reply did");

  const text = parts.map(textOf).join("");
  return {
    text,
    calls: callsIn(parts),
    stop: stops[reason] ?? "refused",
    usage: toUsage(usage),
    native: parts,
  };
}

function textOf(part: Part): string {
  return part.thought ? "" : (part.text ?? "");
}

function callsIn(parts: Part[]): ToolCall[] {
  return parts
    .flatMap((part) => part.functionCall ?? [])
    .map(({ id, name = "", args = {} }, position) => ({ id: id ?? `call_${position}`, name, input: args }));
}

function toUsage(usage: GenerateContentResponseUsageMetadata = {}): Usage {
  return {
    inputTokens: usage.promptTokenCount ?? 0,
    cachedTokens: usage.cachedContentTokenCount ?? 0,
    outputTokens: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
  };
}
