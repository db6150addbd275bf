import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { historyFor } from "../../src/controller/providers/history.ts";
import type { Message, Reply } from "../../src/controller/providers/model.ts";
import { createProvider } from "../../src/controller/providers/ollama.ts";
import { modelsSchema } from "../../src/controller/providers/settings.ts";
import { answered, connect, read, useEnv } from "../controller/providers/conversation.ts";
import { noKeys } from "../support/fakes/index.ts";
import { folderWith } from "../support/folders.ts";
import { startOllama } from "./server.ts";

const settings = { ollama_context: 512, retries: 0 };
const question: Message = { role: "user", text: "What is the capital of France?" };
const tooLong: Message = { role: "user", text: "apple pear ".repeat(800) };

let ollama: Awaited<ReturnType<typeof startOllama>>;

beforeAll(async () => {
  ollama = await startOllama();
});
afterAll(() => ollama?.stop());
beforeEach(() => useEnv({ ...noKeys, OLLAMA_HOST: ollama.host, TRUST_HOME: folderWith() }));

/** A model this small makes a call only by carrying on a pattern, here one that another provider began. */
function pattern(): Message[] {
  const steps = ["ab", "bc", "cd"].flatMap(([file, next]) => {
    const reply = { provider: "claude", text: "", calls: [{ id: file, ...read(`${file}.txt`) }] };
    return answered(reply as Reply, `Now read ${next}.txt`);
  });
  return [{ role: "user", text: "Now read a.txt" }, ...steps];
}

test("the server and its model are found with no settings", async () => {
  expect((await connect()).description).toMatch(/^Ollama \(running at .*\): smollm2:latest$/);
});

test("a reply streams, and its tokens are counted", async () => {
  const pieces: string[] = [];

  const reply = await (await connect(settings)).ask([question], {
    tools: [],
    onText: (piece) => pieces.push(piece),
  });

  expect(reply).toMatchObject({ stop: "done", text: expect.stringContaining("Paris"), window: 384 });
  expect(pieces.length).toBeGreaterThan(1);
  expect(pieces.join("")).toBe(reply.text);
  expect(reply.usage.inputTokens).toBeGreaterThan(question.text.split(" ").length);
  expect(reply.usage.outputTokens).toBeGreaterThanOrEqual(pieces.length);
});

test("the model calls a tool, and reads its result after a resume", async () => {
  const first = await (await connect(settings)).ask(pattern());
  const second = await (await connect(settings)).ask([...pattern(), ...answered(first, "Now read e.txt")]);

  expect(first.calls).toMatchObject([read("d.txt")]);
  expect(second.calls).toMatchObject([read("e.txt")]);
  expect(second.usage.inputTokens).toBeGreaterThan(first.usage.inputTokens);
});

test("the window is never more than the model was trained for", async () => {
  const { ask } = await connect({ ollama_context: 100_000 });

  expect((await ask([question], { tools: [] })).window).toBe(8192 * 0.75);
});

const overflows: [string, Message[]][] = [
  ["one long message", [tooLong]],
  [
    "a long message before a short one",
    [tooLong, ...answered({ text: "Noted.", calls: [] } as unknown as Reply)],
  ],
];

test.each(overflows)("%s that does not fit is refused, not cut", async (_, messages) => {
  const reply = await (await connect(settings)).ask(messages);

  expect(reply).toMatchObject({ stop: "context_full", text: "" });
});

test.each(overflows)("%s is caught even if the server cuts it in silence", async (_, messages) => {
  // Without these two fields the server does what versions that do not know them do.
  const asOldServer: typeof fetch = (url, init) => {
    const { truncate: _truncate, shift: _shift, ...body } = JSON.parse(String(init?.body));
    return fetch(url, {
      ...init,
      body: JSON.stringify({ ...body, options: { ...body.options, num_predict: 4 } }),
    });
  };
  const access = {
    url: `http://${ollama.host}`,
    key: "",
    fetch: asOldServer,
    settings: modelsSchema.parse(settings),
  };
  const { signal } = new AbortController();
  const model = await createProvider(access).open("smollm2", signal);

  const answer = await model.ask({ system: "", tools: [], history: historyFor(messages), signal });

  expect(answer.usage.outputTokens).toBeGreaterThan(0);
  expect(answer.stop).toBe("context_full");
});

test("an abort in mid-stream leaves the server ready for the next request", async () => {
  const { ask } = await connect(settings);
  const interrupt = new AbortController();
  const story: Message = { role: "user", text: "Tell a long story." };
  const onText = () => interrupt.abort(new Error("interrupted"));

  await expect(ask([story], { tools: [], signal: interrupt.signal, onText })).rejects.toThrow("interrupted");
  expect((await ask([question], { tools: [] })).text).toContain("Paris");
});

test("a model that is not there is named, with the command that fetches it", async () => {
  await expect(connect({ model: "absent" })).rejects.toMatchObject({
    exitCode: 2,
    remedy: expect.stringContaining("ollama pull absent"),
  });
});
