import { onTestFinished } from "vitest";
import { trust } from "./cli.ts";
import {
  type FakeCall,
  type FakeOptions,
  type FakeReply,
  type FakeRequest,
  startFake,
} from "./fakes/index.ts";
import { folderWith } from "./folders.ts";

const openings = {
  planner: "You plan software",
  scaffolder: "You write the skeleton",
  tester: "You write the tests",
  implementer: "You implement a SPEC",
  repairer: "You repair an implementation",
};

export type Role = keyof typeof openings;

/** An agent's replies in order, or a function that gives them from its task. After the last, it says that it is done. */
export type Part = FakeReply[] | ((task: string) => FakeReply[]);
export type Play = Partial<Record<Role, Part>>;

export function roleOf(request: FakeRequest) {
  return (Object.keys(openings) as Role[]).find((role) => request.system.startsWith(openings[role]));
}

export const calling = (...calls: FakeCall[]): FakeReply => ({ calls });
export const bash = (command: string, more = {}): FakeCall => ({ name: "bash", input: { command, ...more } });
export const submitting = (plan: object) => calling({ name: "submit_plan", input: { ...plan } });
export const writing = (files: Record<string, string>) =>
  calling(...Object.entries(files).map(([path, content]) => ({ name: "write", input: { path, content } })));

/** The reply depends only on the request, so a resumed run hears the same as an unbroken one. */
export function replyFrom(play: Play, request: FakeRequest): FakeReply {
  const part = play[roleOf(request)] ?? [];
  const replies = typeof part === "function" ? part(request.messages[0].text) : part;
  return replies[request.messages.filter(({ role }) => role === "assistant").length] ?? { text: "Done." };
}

export interface Staging {
  cwd?: string;
  provider?: "claude" | "google" | "ollama";
  fake?: FakeOptions;
}

/** A folder, and the real CLI pointed at a strict fake provider that follows the play. */
export async function stage(
  play: Play,
  { cwd = folderWith(), provider = "claude", fake: options }: Staging = {},
) {
  const fake = await startFake(provider, (request) => replyFrom(play, request), options);
  onTestFinished(() => fake.close());

  const run = (...args: string[]) => trust(args, { cwd, env: fake.env });
  const json = async (...args: string[]) => {
    const outcome = await run(...args, "--json");
    return { ...outcome, result: JSON.parse(outcome.stdout) };
  };
  const requestsOf = (role: Role) => fake.requests.filter((request) => roleOf(request) === role);

  return {
    cwd,
    fake,
    run,
    json,
    /** The task of each conversation that a role had. */
    tasks: (role: Role) =>
      requestsOf(role)
        .filter(({ messages }) => messages.length === 1)
        .map(({ messages }) => messages[0].text),
    /** Every tool result and nudge that a role was sent. */
    heard: (role: Role) =>
      requestsOf(role)
        .filter(({ messages }) => messages.length > 1)
        .map(({ messages }) => messages.at(-1))
        .flatMap(({ results, text }) => (results.length > 0 ? results.map(({ output }) => output) : [text])),
  };
}
