import { onTestFinished, vi } from "vitest";
import { z } from "zod";
import { connectModels } from "../../../src/controller/providers/connect.ts";
import type { Message, ModelRequest, ProviderName, Reply } from "../../../src/controller/providers/model.ts";
import { modelsSchema } from "../../../src/controller/providers/settings.ts";
import { type FakeOptions, type Script, startFake } from "../../support/fakes/index.ts";
import { folderWith } from "../../support/folders.ts";

export const readTool = {
  name: "read",
  description: "Read a file",
  parameters: z.toJSONSchema(z.strictObject({ path: z.string(), lines: z.int().optional() })),
};

export const task: Message = { role: "user", text: "Fix the bug." };

export function read(path: string) {
  return { name: "read", input: { path } };
}

/** Sets variables until the test ends. */
export function useEnv(env: Record<string, string>) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A fake that is closed when the test ends. */
export async function fakeFor(provider: ProviderName, script: Script = () => ({}), options?: FakeOptions) {
  const fake = await startFake(provider, script, options);
  onTestFinished(fake.close);
  return fake;
}

/** Makes a fake this process's only provider. */
export async function useFake(...args: Parameters<typeof fakeFor>) {
  const fake = await fakeFor(...args);
  useEnv({ ...fake.env, TRUST_HOME: folderWith() });
  return fake;
}

/** Adds a second provider to the one in use. */
export async function addFake(...args: Parameters<typeof fakeFor>) {
  const fake = await fakeFor(...args);
  useEnv(fake.ownEnv);
  return fake;
}

/** A new client, as a new process has. Its `ask` passes the history through JSON, as a checkpoint does. */
export async function connect(settings = {}, flags: { provider?: ProviderName; model?: string } = {}) {
  const notices: string[] = [];
  const { model, description } = await connectModels({
    settings: modelsSchema.parse(settings),
    ...flags,
    onNotice: (text) => notices.push(text),
  });

  const ask = (messages: Message[] = [task], request: Partial<ModelRequest> = {}) =>
    model.complete({
      role: "implementer",
      turn: { module: "core", stage: "implement", attempt: 1, turn: messages.length },
      system: "You write code.",
      tools: [readTool],
      messages: JSON.parse(JSON.stringify(messages)),
      signal: new AbortController().signal,
      ...request,
    });
  return { ask, notices, description };
}

/** The reply, and what the agent loop would add after it. */
export function answered(reply: Reply, output = "contents", isError = false): Message[] {
  const results = reply.calls.map(({ id, name }) => ({ callId: id, name, output, isError }));
  return [
    { role: "assistant", reply },
    results.length > 0 ? { role: "tool", results } : { role: "user", text: "Go on." },
  ];
}
