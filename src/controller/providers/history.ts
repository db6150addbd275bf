import type { Message, ProviderName, Reply, ToolCall, ToolResult } from "./model.ts";

export interface AssistantStep {
  role: "assistant";
  text: string;
  calls: ToolCall[];
  /** Present only if it can go back as it is. Otherwise the step is rebuilt from its text and calls. */
  native?: unknown;
}

/** A message as any API takes it: nothing empty, call ids unique, and no other model's native parts. */
export type Step = Exclude<Message, { role: "assistant" }> | AssistantStep;

export interface Reader {
  provider: ProviderName;
  model: string;
}

/**
 * The history as `reader` can be shown it; with no reader, without any native parts. Signatures cover
 * all that came before them, so a step must come out the same however many messages follow it.
 */
export function historyFor(messages: Message[], reader?: Reader): Step[] {
  const firstKept = messages.findLastIndex(
    (message) =>
      message.role === "assistant" && message.reply.dropsEarlierNative && isBy(message.reply, reader),
  );
  let newIds = new Map<string, string>();

  return messages.map((message, index): Step => {
    if (message.role === "user") return { role: "user", text: sendable(message.text, "(no message)") };
    if (message.role === "tool") {
      return { role: "tool", results: message.results.map((result) => sendableResult(result, newIds)) };
    }

    const { text, calls, native } = message.reply;
    if (native !== undefined && index >= firstKept && isBy(message.reply, reader)) {
      newIds = new Map();
      return { role: "assistant", text, calls, native };
    }

    newIds = new Map(calls.map((call, position) => [call.id, `call_${index}_${position}`]));
    return {
      role: "assistant",
      text: sendable(text, calls.length > 0 ? "" : "(no reply)"),
      calls: calls.map((call) => ({ ...call, id: newIds.get(call.id) ?? call.id })),
    };
  });
}

/** Every API wants a call's input to be an object, whatever the model that made the call wrote. */
export function argumentsOf({ input }: ToolCall): Record<string, unknown> {
  return typeof input === "object" && !Array.isArray(input) ? { ...input } : { input };
}

function isBy(reply: Reply, reader: Reader | undefined): boolean {
  return reply.provider === reader?.provider && reply.model === reader.model;
}

function sendableResult(result: ToolResult, newIds: Map<string, string>): ToolResult {
  const callId = newIds.get(result.callId) ?? result.callId;
  return { ...result, callId, output: sendable(result.output, "(no output)") };
}

/** The APIs reject blank text, and the half of a surrogate pair that cutting an output can leave. */
function sendable(text: string, ifBlank: string): string {
  return text.trim() ? text.replace(/\p{Surrogate}/gu, "\uFFFD") : ifBlank;
}
