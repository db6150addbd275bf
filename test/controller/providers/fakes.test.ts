import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { type ProviderName, providerNames } from "../../../src/controller/providers/model.ts";
import { type Fake, fakeKey } from "../../support/fakes/index.ts";
import type { Wire } from "../../support/fakes/script.ts";
import { answered, connect, read, task, useFake } from "./conversation.ts";

type Damage = [what: string, apply: (body: Wire) => unknown, rejection: RegExp];

const headers = { "x-api-key": fakeKey, "x-goog-api-key": fakeKey, "anthropic-version": "2023-06-01" };
const paths = {
  claude: "/v1/messages",
  google: "/v1beta/models/m:streamGenerateContent",
  ollama: "/api/chat",
};

const set = (object: Wire, fields: Wire) => Object.assign(object, fields);

const damages: Record<ProviderName, Damage[]> = {
  claude: [
    ["temperature", (body) => set(body, { temperature: 0 }), /temperature/],
    ["no streaming", (body) => set(body, { stream: false }), /streamed/],
    ["too large a max_tokens", (body) => set(body, { max_tokens: 1e6 }), /max_tokens/],
    ["a missing result", (body) => body.messages[2].content.pop(), /tool_result/],
    ["a result for no call", (body) => set(body.messages[2].content[0], { tool_use_id: "x" }), /tool_result/],
    ["a missing thinking block", (body) => body.messages[1].content.shift(), /must start with its thinking/],
    ["changed thinking", (body) => set(body.messages[1].content[0], { thinking: "x" }), /signature/],
    ["an edited earlier message", (body) => set(body.messages[0], { content: "x" }), /signature/],
    ["an edited system prompt", (body) => set(body, { system: "x" }), /signature/],
    ["changed tools", (body) => set(body, { tools: [] }), /signature/],
    ["another model's thinking", (body) => set(body, { model: "other" }), /signature/],
    ["empty content", (body) => set(body.messages[0], { content: [] }), /non-empty/],
    ["blank text", (body) => body.messages[1].content.push({ type: "text", text: " " }), /non-empty/],
    [
      "an empty error",
      (body) => set(body.messages[2].content[0], { content: "", is_error: true }),
      /is_error/,
    ],
    ["a lone surrogate", (body) => set(body.messages[2].content[0], { content: "\ud83d" }), /surrogate/],
    ["a prefill", (body) => body.messages.pop(), /prefill/],
  ],
  google: [
    ["a missing signature", (body) => delete body.contents[1].parts[1].thoughtSignature, /missing a thought/],
    [
      "a changed signed call",
      (body) => set(body.contents[1].parts[1].functionCall, { args: {} }),
      /Corrupted/,
    ],
    ["an edited earlier message", (body) => set(body.contents[0].parts[0], { text: "x" }), /Corrupted/],
    ["a missing result", (body) => body.contents[2].parts.pop(), /must match/],
    [
      "a result that is no object",
      (body) => set(body.contents[2].parts[0].functionResponse, { response: "x" }),
      /Struct/,
    ],
    ["empty parts", (body) => set(body.contents[0], { parts: [] }), /must not be empty/],
    ["empty text", (body) => body.contents[1].parts.push({ text: "" }), /oneof/],
    ["the role assistant", (body) => set(body.contents[1], { role: "assistant" }), /valid role/],
    [
      "JSON Schema as parameters",
      (body) => set(body.tools[0].functionDeclarations[0], { parameters: { $schema: "" } }),
      /\$schema/,
    ],
  ],
  ollama: [
    ["a missing num_ctx", (body) => delete body.options.num_ctx, /num_ctx/],
    ["a missing result", (body) => body.messages.pop(), /no result/],
    ["a result with no name", (body) => delete body.messages[3].tool_name, /does not match/],
    [
      "arguments as a string",
      (body) => set(body.messages[2].tool_calls[0].function, { arguments: "{}" }),
      /unmarshal/,
    ],
    ["empty content", (body) => set(body.messages[1], { content: "" }), /no content/],
  ],
};

/** The second request of a conversation, as the real SDK sent it. */
async function soundBody(fake: Fake) {
  const { ask } = await connect({ model: "m" });
  await ask([task, ...answered(await ask())]);
  return structuredClone(fake.requests[1].body);
}

describe.each(providerNames)("the fake of %s", (provider) => {
  const twoCalls = () => ({ calls: [read("a.ts"), read("b.ts")] });

  test.each(damages[provider])("rejects %s", async (_, damage, rejection) => {
    const fake = await useFake(provider, twoCalls);
    const body = await soundBody(fake);
    const post = () =>
      fetch(fake.url + paths[provider], { method: "POST", headers, body: JSON.stringify(body) });
    expect((await post()).status).toBe(200);

    damage(body);

    expect((await post()).status).toBe(400);
    expect(fake.rejections).toEqual([expect.stringMatching(rejection)]);
  });

  test("outlives a client that is killed in mid-request", async () => {
    const fake = await useFake(
      provider,
      async ({ signal }) => {
        if (fake.requests.length === 3) await once(signal, "abort");
        return twoCalls();
      },
      { pingMs: 10 },
    );
    const request = JSON.stringify({ method: "POST", headers, body: JSON.stringify(await soundBody(fake)) });
    const program = `fetch("${fake.url}${paths[provider]}", ${request}).then((r) => (console.log(), r.text()))`;
    const client = spawn(process.execPath, ["-e", program]);

    await once(client.stdout, "data");
    client.kill("SIGKILL");
    await once(fake.requests[2].signal, "abort");

    expect((await (await connect()).ask()).calls).toHaveLength(2);
  });

  test("reports a script that throws, with no retries", async () => {
    const fake = await useFake(provider, () => Promise.reject(new Error("no reply for this")));

    await expect((await connect()).ask()).rejects.toThrow("no reply for this");
    expect(fake.rejections).toHaveLength(1);
  });
});
