import { type Chat, demand, hasModel, isObject, type Protocol, pieces, tokensIn } from "./protocol.ts";
import { type FakeAnswer, type FakeMessage, type FakeOptions, message, type Wire } from "./script.ts";

const defaultContext = 262_144;

/** A model named "…embed…" takes no tools, one named "…cloud" is remote, and "…:30b" gives a size. */
export const ollama: Protocol = {
  env: (url) => ({ OLLAMA_HOST: url }),
  contentType: "application/x-ndjson",
  ping: chunk({}),
  tooLong: "the input length exceeds the context length",
  errorBody: (_status, error) => ({ error }),
  errorFrame: (_status, error) => `${JSON.stringify({ error })}\n`,

  accept({ route, body }, options) {
    if (route === "GET /api/tags")
      return { json: { models: (options.models ?? ["qwen3-coder:30b"]).map(listing) } };

    demand(route === "POST /api/show" || route === "POST /api/chat", "404 page not found", 404);
    demand(hasModel(body.model, options), `model '${body.model}' not found`, 404);
    const capabilities = body.model.includes("embed") ? ["embedding"] : ["completion", "tools"];
    const info = {
      "general.architecture": "llama",
      "llama.context_length": options.context ?? defaultContext,
    };
    if (route === "POST /api/show") return { json: { capabilities, model_info: info } };

    demand(capabilities.includes("tools"), `${body.model} does not support tools`);
    checkRequest(body);
    return chat(body, options);
  },
};

function listing(name: string) {
  const size = Number(/(\d+)b/.exec(name)?.[1] ?? 1) * 1e9;
  return { name, model: name, size, ...(name.endsWith("cloud") && { remote_host: "https://cloud.invalid" }) };
}

/** The real server lets a missing `num_ctx` and unpaired results pass, and then answers nonsense. */
function checkRequest(body: Wire) {
  demand(body.options?.num_ctx > 0, "num_ctx is not set, so the prompt would be cut to the default");
  demand(body.stream !== false, "the reply must be streamed");
  demand(body.messages?.length, "messages must not be empty");
  for (const tool of body.tools ?? []) {
    demand(tool.type === "function" && tool.function?.parameters?.type === "object", "invalid tool");
  }

  let unanswered: string[] = [];
  for (const { role, content, tool_calls: calls = [], tool_name: name } of body.messages) {
    demand(["system", "user", "assistant", "tool"].includes(role), `invalid role ${role}`);
    demand(typeof content === "string", "json: cannot unmarshal content into a string");
    demand(content || calls.length > 0 || role === "system", "a message has no content");
    demand(
      calls.every((call: Wire) => isObject(call.function.arguments)),
      "json: cannot unmarshal arguments",
    );

    if (role === "tool") {
      demand(name && unanswered.shift() === name, "a tool result does not match its call");
    } else {
      demand(unanswered.length === 0, "a tool call has no result");
      unanswered = calls.map((call: Wire) => call.function.name);
    }
  }
  demand(unanswered.length === 0, "a tool call has no result");
}

function chat(body: Wire, options: FakeOptions): Chat {
  const context = Math.min(body.options.num_ctx, options.context ?? defaultContext);
  const system = body.messages.filter((turn: Wire) => turn.role === "system");
  const turns = body.messages.filter((turn: Wire) => turn.role !== "system");
  const size = () => tokensIn([system, turns, body.tools]);

  // Unless told not to, the server drops the oldest messages and says nothing.
  demand(size() <= context || body.truncate !== false || options.limited, ollama.tooLong);
  while (size() > context && turns.length > 1) turns.shift();

  return {
    request: {
      model: body.model,
      system: system.map((turn: Wire) => turn.content).join(""),
      tools: (body.tools ?? []).map((tool: Wire) => tool.function.name),
      messages: toNeutral(turns),
    },
    opening: [],
    frames: (answer) => frames(answer, Math.min(size(), context)),
  };
}

function toNeutral(turns: Wire[]) {
  const messages: FakeMessage[] = [];

  for (const { role, content, tool_calls: calls = [], tool_name: name } of turns) {
    if (role !== "tool") {
      const made = calls.map(({ function: call }: Wire) => ({ name: call.name, input: call.arguments }));
      messages.push(message(role, { text: content, calls: made }));
      continue;
    }

    if (messages.at(-1)?.role !== "tool") messages.push(message("tool", {}));
    const output = content.replace(/^Error: /, "");
    messages.at(-1)?.results.push({ name, output, isError: output !== content });
  }
  return messages;
}

/** Ollama has no stop reason for a refusal, and reports a call that it cannot parse as an error. */
function frames(answer: FakeAnswer, promptTokens: number) {
  if (answer.stop === "malformed_call")
    return [ollama.errorFrame(500, "error parsing tool call: unexpected end")];

  const { inputTokens = promptTokens, outputTokens = tokensIn(answer) } = answer.usage ?? {};
  const reason = answer.nativeStop ?? (answer.stop === "output_limit" ? "length" : "stop");
  return [
    chunk({ thinking: "Weighing the request." }),
    ...pieces(answer.text).map((content) => chunk({ content })),
    ...(answer.calls ?? []).map(({ name, input }) =>
      chunk({ tool_calls: [{ function: { name, arguments: input } }] }),
    ),
    chunk({}, { done: true, done_reason: reason, prompt_eval_count: inputTokens, eval_count: outputTokens }),
  ];
}

function chunk(fields: Wire, ending: Wire = { done: false }) {
  return `${JSON.stringify({ message: { role: "assistant", content: "", ...fields }, ...ending })}\n`;
}
