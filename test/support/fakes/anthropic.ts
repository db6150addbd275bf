import { blocksOf, checkRequest, longestReply, prefixOf } from "./anthropic-rules.ts";
import { type Chat, demand, fakeKey, hasModel, type Protocol, pieces, sign, tokensIn } from "./protocol.ts";
import { type FakeAnswer, type FakeOptions, message, type Wire } from "./script.ts";

const defaultContext = 1_000_000;
const stopReasons = {
  output_limit: "max_tokens",
  malformed_call: "schema_enforcement_failed",
  refused: "refusal",
};
const errorTypes: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export const anthropic: Protocol = {
  env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: fakeKey }),
  contentType: "text/event-stream",
  ping: event({ type: "ping" }),
  tooLong: "prompt is too long: more tokens than the maximum",
  errorBody: (status, text) => ({
    type: "error",
    error: { type: errorTypes[status] ?? "api_error", message: text },
  }),
  errorFrame: (status, text) => event(anthropic.errorBody(status, text)),

  accept({ route, headers, body }, options) {
    demand(route.includes(" /v1/"), "Not found", 404);
    const key = headers["x-api-key"] ?? headers.authorization?.replace("Bearer ", "");
    demand(key === fakeKey, `invalid API key ${key}`, 401);
    demand(headers["anthropic-version"], "anthropic-version: header is required");
    if (route === "POST /v1/messages") return chat(body, options);

    demand(route.startsWith("GET /v1/models") && !options.limited, "Not found", 404);
    const model = route.split("/")[3];
    return { json: model ? modelInfo(model, options) : { data: [], has_more: false } };
  },
};

function modelInfo(id: string, options: FakeOptions) {
  demand(hasModel(id, options), `model: ${id}`, 404);

  const capabilities = { thinking: { supported: true, types: { adaptive: { supported: true } } } };
  return {
    type: "model",
    id,
    capabilities,
    max_input_tokens: options.context ?? defaultContext,
    max_tokens: longestReply,
  };
}

function chat(body: Wire, options: FakeOptions): Chat {
  demand(hasModel(body.model, options), `model: ${body.model}`, 404);
  checkRequest(body);
  demand(tokensIn(body) <= (options.context ?? defaultContext), anthropic.tooLong);

  const usage = { input_tokens: 0, output_tokens: 1 };
  const start = { id: "msg_fake", type: "message", role: "assistant", model: body.model, content: [], usage };
  return {
    request: {
      model: body.model,
      system: textIn(blocksOf(body.system)),
      tools: (body.tools ?? []).map((tool: Wire) => tool.name),
      messages: body.messages.map((turn: Wire, index: number) => toNeutral(turn, body.messages[index - 1])),
    },
    opening: [event({ type: "message_start", message: { ...start, stop_reason: null } })],
    frames: (answer) => [...contentOf(body, answer).flatMap(blockEvents).map(event), ending(body, answer)],
  };
}

function toNeutral({ role, content }: Wire, previous: Wire) {
  const blocks = blocksOf(content);
  const calls = blocks
    .filter((block) => block.type === "tool_use")
    .map(({ name, input }) => ({ name, input }));
  const results = blocks
    .filter((block) => block.type === "tool_result")
    .map((result) => ({
      name: blocksOf(previous.content).find((block) => block.id === result.tool_use_id).name,
      output: textIn(blocksOf(result.content)),
      isError: result.is_error === true,
    }));
  return message(results.length > 0 ? "tool" : role, { text: textIn(blocks), calls, results });
}

function textIn(blocks: Wire[]) {
  return blocks.map((block) => block.text ?? "").join("");
}

/** Each block as it starts, and the deltas that fill it. Like the real API's, a text block may stay empty. */
function contentOf(body: Wire, { text, calls = [], stop }: FakeAnswer): Wire[][] {
  const prefix = prefixOf(body, body.messages.length);
  const thinking = `Weighing turn ${body.messages.length}.`;
  const thought = [
    { type: "thinking", thinking: "", signature: "" },
    { type: "thinking_delta", thinking },
    { type: "signature_delta", signature: sign(prefix, thinking) },
  ];
  const written = (input: unknown) =>
    JSON.stringify(input).slice(0, stop === "output_limit" ? -4 : undefined);
  const uses = calls.map(({ name, input }, position) => [
    {
      type: "tool_use",
      id: `toolu_${body.thinking ? "thought_" : ""}${sign(prefix, position)}`,
      name,
      input: {},
    },
    ...pieces(written(input)).map((json) => ({ type: "input_json_delta", partial_json: json })),
  ]);
  const words = [
    { type: "text", text: "" },
    ...pieces(text).map((piece) => ({ type: "text_delta", text: piece })),
  ];

  return [...(body.thinking ? [thought] : []), words, ...uses];
}

function blockEvents([block, ...deltas]: Wire[], index: number) {
  return [
    { type: "content_block_start", index, content_block: block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

function ending(body: Wire, answer: FakeAnswer) {
  const { stop = "done", calls = [] } = answer;
  const reason = stop === "done" ? (calls.length > 0 ? "tool_use" : "end_turn") : stopReasons[stop];

  // Nothing is cached unless the request asks for it.
  const earlier = body.cache_control && body.messages.length > 1 ? tokensIn(body.messages.slice(0, -2)) : 0;
  const { inputTokens = tokensIn(body), outputTokens = tokensIn(answer) } = answer.usage ?? {};
  const cached = answer.usage?.cachedTokens ?? Math.min(earlier, inputTokens);
  const written = body.cache_control ? Math.floor((inputTokens - cached) / 2) : 0;
  const usage = {
    input_tokens: inputTokens - cached - written,
    cache_creation_input_tokens: written,
    cache_read_input_tokens: cached,
    output_tokens: outputTokens,
  };

  const delta = { stop_reason: answer.nativeStop ?? reason, stop_sequence: null };
  return event({ type: "message_delta", delta, usage }) + event({ type: "message_stop" });
}

function event(data: Wire) {
  return `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
}
