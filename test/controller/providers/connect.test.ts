import { describe, expect, test } from "vitest";
import { addressOf } from "../../../src/controller/providers/catalog.ts";
import { providerNames } from "../../../src/controller/providers/model.ts";
import { modelsSchema } from "../../../src/controller/providers/settings.ts";
import { InfrastructureError, UsageError } from "../../../src/host/errors.ts";
import { fakeKey, inTurn, noKeys } from "../../support/fakes/index.ts";
import { addFake, answered, connect, read, task, useEnv, useFake } from "./conversation.ts";

const down = { fault: "status", status: 503, retryAfter: 0 } as const;

async function useAllFakes() {
  return {
    claude: await useFake("claude"),
    google: await addFake("google"),
    ollama: await addFake("ollama"),
  };
}

function usageError(message: RegExp, remedy: RegExp) {
  return { exitCode: 2, message: expect.stringMatching(message), remedy: expect.stringMatching(remedy) };
}

describe("choosing a provider", () => {
  test("it is Claude if that has a key, else the one that is available, and the reason is given", async () => {
    const { ollama } = await useAllFakes();
    expect((await connect()).description).toBe("Claude (key from ANTHROPIC_API_KEY): claude-opus-5-6");

    useEnv({ ANTHROPIC_API_KEY: "" });
    expect((await connect()).description).toBe(
      "Gemini (key from GEMINI_API_KEY; no key for Claude): gemini-3.8-flash",
    );

    useEnv(noKeys);
    expect((await connect()).description).toBe(
      `Ollama (running at ${ollama.url}; no key for Claude or Gemini): qwen3-coder:30b`,
    );
  });

  test.each([
    [{ provider: "google" }, {}, "google", "gemini-3.8-flash"],
    [{ model: "gemini-x" }, {}, "google", "gemini-x"],
    [{ model: "ollama:qwen3:8b" }, {}, "ollama", "qwen3:8b"],
    [{ provider: "ollama", model: "gemini-x" }, {}, "ollama", "gemini-x"],
    [{ provider: "claude", model: "big" }, { provider: "google" }, "google", "gemini-3.8-flash"],
    [{ roles: { implementer: "claude-x" } }, { provider: "ollama" }, "ollama", "qwen3-coder:30b"],
    [{ model: "big" }, { provider: "google" }, "google", "big"],
    [{ provider: "ollama", roles: { implementer: "big" } }, { model: "small" }, "ollama", "small"],
    [{ provider: "claude" }, { model: "gemini-x" }, "google", "gemini-x"],
  ] as const)("the settings %j with the flags %j give %s's %s", async (settings, flags, provider, model) => {
    await useAllFakes();

    expect(await (await connect(settings, flags)).ask()).toMatchObject({ provider, model });
  });

  test("each role has its own model, of any provider", async () => {
    await useAllFakes();
    const { ask, description } = await connect({
      model: "usual",
      roles: { planner: "big", tester: "google" },
    });

    const replies = await Promise.all(
      (["planner", "tester", "repairer"] as const).map((role) => ask([task], { role })),
    );

    expect(replies.map((reply) => reply.model)).toEqual(["big", "gemini-3.8-flash", "usual"]);
    expect(description).toMatch(/: usual; planner: big; tester: google:gemini-3.8-flash$/);
  });

  test("Ollama's default is its largest local model that takes tools", async () => {
    await useFake("ollama", () => ({}), { models: ["tiny:1b", "embed:70b", "huge:480b-cloud", "coder:14b"] });

    expect((await (await connect()).ask()).model).toBe("coder:14b");
  });
});

describe("mistakes show when connecting", () => {
  test("with nothing set up, every way is listed", async () => {
    await useFake("claude");
    useEnv(noKeys);

    await expect(connect()).rejects.toMatchObject(
      usageError(/No model provider/, /login claude.*login google.*ollama serve/s),
    );
  });

  test.each([[{ provider: "google" }], [{ fallbacks: ["google"] }]])(
    "%j with no key for it",
    async (settings) => {
      await useFake("claude");

      await expect(connect(settings)).rejects.toMatchObject(
        usageError(/no key for Gemini/, /trust login google/),
      );
    },
  );

  test.each([
    ["claude", "ANTHROPIC_API_KEY"],
    ["google", "GEMINI_API_KEY"],
  ] as const)("a key that %s rejects names its variable, and is not shown", async (provider, variable) => {
    await useFake(provider);
    useEnv({ [variable]: "wrong-secret" });

    await expect(connect()).rejects.toMatchObject(
      usageError(/^(?!.*wrong-secret).*rejected the key/, new RegExp(variable)),
    );
  });

  test("a garbled key does not send the project to another provider", async () => {
    await useAllFakes();
    useEnv({ ANTHROPIC_API_KEY: "two\nlines" });

    await expect(connect()).rejects.toMatchObject(usageError(/ANTHROPIC_API_KEY has a space/, /Copy/));
  });

  test.each(providerNames)("a model that %s lacks, though only one role uses it", async (provider) => {
    await useFake(provider);

    await expect(connect({ roles: { repairer: "missing" } })).rejects.toMatchObject(
      usageError(/no model named missing/, provider === "ollama" ? /ollama pull missing/ : /--model/),
    );
  });

  test("an Ollama that is not running", async () => {
    await (await useFake("ollama")).close();

    await expect(connect({ provider: "ollama" })).rejects.toMatchObject(
      usageError(/ECONNREFUSED/, /ollama serve/),
    );
  });

  test.each([[{}], [{ model: "embed" }]])(
    "an Ollama whose model takes no tools, with %j",
    async (settings) => {
      await useFake("ollama", () => ({}), { models: ["embed"] });

      await expect(connect(settings)).rejects.toMatchObject(usageError(/takes? tools/, /ollama pull/));
    },
  );

  test("a hosted API that cannot be reached", async () => {
    await (await useFake("claude")).close();

    await expect(connect({ retries: 0 })).rejects.toThrow(InfrastructureError);
  });

  test.each([[{ provider: "claude", model: "google:x" }], [{ model: "../files" }], [{ model: "" }]] as const)(
    "the flags %j",
    async (flags) => {
      await useAllFakes();

      await expect(connect({}, flags)).rejects.toThrow(UsageError);
    },
  );
});

describe("fallbacks", () => {
  test("another provider takes over in mid-conversation, and keeps the run", async () => {
    const claude = await useFake("claude", inTurn({ calls: [read("a.ts")] }, down));
    const google = await addFake("google", () => ({ text: "Done." }));
    const { ask, notices } = await connect({ retries: 0, fallbacks: ["google"] });

    const second = await ask([task, ...answered(await ask())]);
    const third = await ask([task], { role: "tester" });

    expect([second.provider, third.provider]).toEqual(["google", "google"]);
    expect(claude.requests).toHaveLength(2);
    expect(google.rejections).toEqual([]);
    expect(notices).toEqual([expect.stringMatching(/503.*from claude:claude-opus-5-6 to google:gemini/)]);
  });

  test("requests that fail together fall back once, to the same model", async () => {
    await useFake("claude", ({ model }) => (model === "first" ? down : {}));
    const { ask, notices } = await connect({ model: "first", retries: 0, fallbacks: ["second", "third"] });

    const replies = await Promise.all([ask(), ask(), ask()]);

    expect(replies.map((reply) => reply.model)).toEqual(["second", "second", "second"]);
    expect(notices).toHaveLength(1);
  });

  test("when all fail the last fault is thrown, and a later request tries again", async () => {
    await useFake("claude", inTurn(down, { ...down, message: "last" }, { text: "Back." }));
    const { ask } = await connect({ retries: 0, fallbacks: ["second"] });

    await expect(ask()).rejects.toThrow("503 last");
    expect((await ask()).text).toBe("Back.");
  });

  test("a run can start while its first provider is away", async () => {
    await (await useFake("claude")).close();
    await addFake("google");

    expect((await (await connect({ retries: 0, fallbacks: ["google"] })).ask()).provider).toBe("google");
  });

  test("--provider ollama never falls back to a hosted model", async () => {
    const claude = await useFake("claude");
    await addFake("ollama", () => down);
    const { ask } = await connect({ retries: 0, fallbacks: ["claude"] }, { provider: "ollama" });

    await expect(ask()).rejects.toThrow("Ollama is not available");
    expect(claude.requests).toEqual([]);
  });
});

describe("settings and variables", () => {
  test.each([
    { base_url: "http://127.0.0.1" },
    { api_key: "secret" },
    { model: "a/../../files" },
    { model: "a?key=b" },
    { roles: { poet: "big" } },
    { provider: "other" },
  ])("the models section refuses %j", (section) => {
    expect(modelsSchema.safeParse(section).success).toBe(false);
  });

  test("a key in a variable may have quotes and a line ending", async () => {
    await useFake("claude", () => ({ text: "Done." }));
    useEnv({ ANTHROPIC_API_KEY: `"${fakeKey}"\r\n` });

    expect((await (await connect()).ask()).text).toBe("Done.");
  });

  test("a shell that is set up for Vertex AI still reaches the Gemini API", async () => {
    await useFake("google", () => ({ text: "Done." }));
    useEnv({ GOOGLE_GENAI_USE_VERTEXAI: "true" });

    expect((await (await connect()).ask()).text).toBe("Done.");
  });

  test.each([
    ["", "http://127.0.0.1:11434"],
    ["box", "http://box:11434"],
    [":9000", "http://127.0.0.1:9000"],
    ["[::1]", "http://[::1]:11434"],
    ["box:9000/ollama/", "http://box:9000/ollama"],
    ["https://box/", "https://box"],
  ])("OLLAMA_HOST=%s means %s", (host, url) => {
    useEnv({ OLLAMA_HOST: host });

    expect(addressOf("ollama")).toBe(url);
  });

  test.each(["not a host", "ftp://box", "http://user:secret@box"])(
    "OLLAMA_HOST=%s is refused, and not repeated",
    (host) => {
      useEnv({ OLLAMA_HOST: host });

      expect(() => addressOf("ollama")).toThrow(/^OLLAMA_HOST is not a usable address.$/);
    },
  );
});
