import { describe, expect, test } from "vitest";
import { providerNames } from "../../../src/controller/providers/model.ts";
import { inTurn } from "../../support/fakes/index.ts";
import { answered, connect, read, task, useFake } from "./conversation.ts";

describe.each(providerNames)("%s", (provider) => {
  test("text streams in pieces, with no thinking in it", async () => {
    const text = "A reply that is long enough to come in several pieces 🙂, ünbroken.";
    const fake = await useFake(provider, () => ({ text }));
    const pieces: string[] = [];

    const reply = await (await connect()).ask([task], { onText: (piece) => pieces.push(piece) });

    expect(reply).toMatchObject({ provider, text, stop: "done", calls: [] });
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.join("")).toBe(text);
    expect(fake.requests).toMatchObject([{ system: "You write code.", tools: ["read"], messages: [task] }]);
  });

  test("parallel calls get distinct ids, and their results go back paired", async () => {
    const calls = [read("a.ts"), read("b.ts")];
    const fake = await useFake(provider, inTurn({ calls }, { text: "Done." }));
    const { ask } = await connect();

    const reply = await ask();
    await ask([task, ...answered(reply, "no such file", true)]);

    expect(reply.calls).toMatchObject(calls);
    expect(new Set(reply.calls.map((call) => call.id)).size).toBe(2);
    const result = { name: "read", output: "no such file", isError: true };
    expect(fake.requests[1].messages).toMatchObject([
      task,
      { calls },
      { role: "tool", results: [result, result] },
    ]);
  });

  test("usage counts cached input and thinking", async () => {
    const usage = { inputTokens: 900, cachedTokens: provider === "ollama" ? 0 : 600, outputTokens: 70 };
    await useFake(provider, () => ({ text: "Done.", usage }));

    expect((await (await connect()).ask()).usage).toEqual(usage);
  });

  test.each(["output_limit", "malformed_call"] as const)(
    "after %s no call is run, and the history stays valid",
    async (stop) => {
      const fake = await useFake(provider, inTurn({ calls: [read("a.ts")], stop }, { text: "Done." }));
      const { ask } = await connect();

      const reply = await ask();

      expect(reply).toMatchObject({ stop, calls: [] });
      expect((await ask([task, ...answered(reply)])).text).toBe("Done.");
      expect(fake.rejections).toEqual([]);
    },
  );

  test.each(["", " \n"])("the empty reply %j still makes a valid history", async (text) => {
    const fake = await useFake(provider, inTurn({ text }, { text: "Done." }));
    const { ask } = await connect();

    expect((await ask([task, ...answered(await ask())])).text).toBe("Done.");
    expect(fake.rejections).toEqual([]);
  });

  test.each([
    ["an empty error", "", "(no output)"],
    ["half a surrogate pair", "cut \ud83d", "cut \ufffd"],
  ])("a tool result with %s is sent in a form that the API takes", async (_, output, sent) => {
    const fake = await useFake(provider, () => ({ calls: [read("a.ts")] }));
    const { ask } = await connect();

    await ask([task, ...answered(await ask(), output, true)]);

    expect(fake.requests[1].messages[2].results[0].output).toBe(sent);
  });

  test("a request with no tools and no system prompt is valid", async () => {
    await useFake(provider, () => ({ text: "Done." }));

    expect((await (await connect()).ask([task], { tools: [], system: "" })).text).toBe("Done.");
  });

  test("a prompt that is too long is an outcome, and is not retried", async () => {
    await useFake(provider, () => ({ text: "Never said." }), { context: 100_000 });
    const { ask, notices } = await connect();

    const reply = await ask([{ role: "user", text: "word ".repeat(100_000) }]);

    expect(reply).toMatchObject({ stop: "context_full", text: "", calls: [] });
    expect(notices).toEqual([]);
  });
});

test.each([
  ["claude", 300_000, 236_000],
  ["google", 300_000, 300_000],
  ["ollama", 300_000, 24_576],
  ["ollama", 8192, 6144],
] as const)("%s with a context of %i reports a window of %i", async (provider, context, window) => {
  await useFake(provider, () => ({}), { context });

  expect((await (await connect()).ask()).window).toBe(window);
});

test.each([
  ["claude", "stop_sequence", "done"],
  ["claude", "pause_turn", "output_limit"],
  ["claude", "refusal", "refused"],
  ["claude", "model_context_window_exceeded", "context_full"],
  ["claude", "a_reason_from_the_future", "output_limit"],
  ["google", "SAFETY", "refused"],
  ["google", "RECITATION", "refused"],
  ["google", "UNEXPECTED_TOOL_CALL", "malformed_call"],
  ["google", "CONTINUATION", "output_limit"],
] as const)("%s's stop reason %s is %s", async (provider, nativeStop, stop) => {
  await useFake(provider, () => ({ calls: [read("a.ts")], nativeStop }));

  const reply = await (await connect()).ask();

  expect(reply.stop).toBe(stop);
  expect(reply.calls).toHaveLength(stop === "done" ? 1 : 0);
});

test("Claude is asked to cache, so the second turn reads the first", async () => {
  const fake = await useFake("claude", () => ({ calls: [read("a.ts")] }));
  const { ask } = await connect();

  const second = await ask([task, ...answered(await ask())]);

  expect(second.usage.cachedTokens).toBeGreaterThan(0);
  expect(fake.requests[0].body.system[0].cache_control).toEqual({ type: "ephemeral" });
});

test("a gateway with no models API still serves Claude, with assumed limits", async () => {
  await useFake("claude", () => ({ text: "Done." }), { limited: true });

  expect(await (await connect()).ask()).toMatchObject({ text: "Done.", window: 168_000 });
});

test("a Gemini model that gives its calls no ids gets results with none", async () => {
  const fake = await useFake("google", () => ({ calls: [read("a.ts"), read("b.ts")] }));
  const { ask } = await connect({ model: "gemini-2.5-pro" });

  await ask([task, ...answered(await ask())]);

  expect(fake.requests[1].body.contents[2].parts[0].functionResponse).not.toHaveProperty("id");
});

describe("an Ollama that truncates in silence", () => {
  const long = { role: "user", text: "word ".repeat(2000) } as const;

  test.each([
    ["cuts the prompt", [long]],
    ["drops the oldest message", [long, task]],
  ])("is caught when it %s", async (_, messages) => {
    await useFake("ollama", () => ({ calls: [read("a.ts")] }), { limited: true });

    const reply = await (await connect({ ollama_context: 1024 })).ask(messages);

    expect(reply).toMatchObject({ stop: "context_full", calls: [] });
  });
});
