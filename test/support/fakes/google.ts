import { checkRequest, partsWith, signatureOf } from "./google-rules.ts";
import { type Chat, demand, fakeKey, hasModel, type Protocol, pieces, sign, tokensIn } from "./protocol.ts";
import { type FakeAnswer, message, type Wire } from "./script.ts";

const defaultContext = 1_048_576;
const finishReasons = {
  done: "STOP",
  output_limit: "MAX_TOKENS",
  malformed_call: "MALFORMED_FUNCTION_CALL",
  refused: "SAFETY",
};
const statusNames: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
};

export const google: Protocol = {
  env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: fakeKey }),
  contentType: "text/event-stream",
  ping: ": ping\r\n\r\n",
  tooLong: "The input token count exceeds the maximum number of tokens allowed.",
  advisesInBody: true,
  errorFrame: (status, text) => event(google.errorBody(status, text)),

  errorBody(code, text, retryAfter) {
    const advice = { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${retryAfter}s` };
    const details = retryAfter === undefined ? [] : [advice];
    return { error: { code, message: text, status: statusNames[code] ?? "UNAVAILABLE", details } };
  },

  accept({ route, headers, body }, options) {
    const match = /^(?:GET|POST) \/v1beta\/models(?:\/([^:]+))?(:streamGenerateContent)?$/.exec(route);
    demand(match, "Not found", 404);
    demand(headers["x-goog-api-key"] === fakeKey, "API key not valid. Please pass a valid API key.");

    const [, model, streams] = match ?? [];
    if (!model) return { json: { models: [] } };
    demand(hasModel(model, options), `models/${model} is not found for API version v1beta`, 404);

    const inputTokenLimit = options.context ?? defaultContext;
    if (!streams) return { json: { name: `models/${model}`, inputTokenLimit, outputTokenLimit: 65_536 } };

    checkRequest(model, body);
    demand(tokensIn(body) <= inputTokenLimit, google.tooLong);
    return chat(model, body);
  },
};

function chat(model: string, body: Wire): Chat {
  const declarations = (body.tools ?? []).flatMap((tool: Wire) => tool.functionDeclarations);

  return {
    request: {
      model,
      system: textIn(body.systemInstruction),
      tools: declarations.map((declaration: Wire) => declaration.name),
      messages: body.contents.map(toNeutral),
    },
    opening: [],
    frames: (answer) => [
      ...partsOf(model, body, answer).map((part) =>
        event({ candidates: [{ content: { role: "model", parts: [part] } }] }),
      ),
      ending(body, answer),
    ],
  };
}

function toNeutral(content: Wire) {
  const calls = partsWith("functionCall", content).map(({ functionCall: { name, args } }) => ({
    name,
    input: args,
  }));
  const results = partsWith("functionResponse", content).map(({ functionResponse: { name, response } }) => ({
    name,
    output: response.error ?? response.output,
    isError: "error" in response,
  }));

  const role = content.role === "model" ? "assistant" : "user";
  return message(results.length > 0 ? "tool" : role, { text: textIn(content), calls, results });
}

function textIn(content: Wire) {
  const spoken = partsWith("text", content).filter((part) => !part.thought);
  return spoken.map((part) => part.text).join("");
}

/** Only the first call is signed; with no call, an empty part at the end is. Gemini 2 gives calls no ids. */
function partsOf(model: string, body: Wire, { text, calls = [] }: FakeAnswer) {
  const idAt = (position: number) =>
    model.startsWith("gemini-2") ? undefined : sign(body.contents, position);
  const callParts = calls.map(({ name, input }, position) => ({
    functionCall: { id: idAt(position), name, args: input },
  }));
  const [first = { text: "" }, ...others] = callParts;

  return [
    { text: "Weighing the request.", thought: true },
    ...pieces(text).map((piece) => ({ text: piece })),
    { ...first, thoughtSignature: signatureOf(model, body.contents, first) },
    ...others,
  ];
}

function ending(body: Wire, answer: FakeAnswer) {
  const earlier = body.contents.length > 1 ? tokensIn(body.contents.slice(0, -2)) : 0;
  const { inputTokens = tokensIn(body), outputTokens = tokensIn(answer) } = answer.usage ?? {};
  const thoughtsTokenCount = Math.floor(outputTokens / 2);
  const usageMetadata = {
    promptTokenCount: inputTokens,
    cachedContentTokenCount: answer.usage?.cachedTokens ?? Math.min(earlier, inputTokens),
    candidatesTokenCount: outputTokens - thoughtsTokenCount,
    thoughtsTokenCount,
  };

  const finishReason = answer.nativeStop ?? finishReasons[answer.stop ?? "done"];
  return event({
    candidates: [{ content: { role: "model", parts: [{ text: "" }] }, finishReason }],
    usageMetadata,
  });
}

function event(data: Wire) {
  return `data: ${JSON.stringify(data)}\r\n\r\n`;
}
