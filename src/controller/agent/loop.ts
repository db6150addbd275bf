import type { Message, Reply, ToolCall, ToolResult } from "../providers/model.ts";
import { nudges, restartFrom, summaryRequest } from "./prompts.ts";

export interface CallOutcome {
  output: string;
  isError?: boolean;
  /** The call was not one that the agent may make, as opposed to one that ran and failed. */
  isMisuse?: boolean;
  /** The call handed in the agent's work. */
  finishes?: boolean;
}

/** Everything that the loop needs. It knows nothing of where replies come from, or where tools run. */
export interface Agent {
  task: string;
  maxTurns: number;
  contextTokens: number;
  ask(turn: number, messages: Message[]): Promise<Reply>;
  call(turn: number, index: number, call: ToolCall): Promise<CallOutcome>;
  /** Looks at the work when the model says that it is done, and returns what is still wrong. */
  review(turn: number): Promise<string | undefined>;
}

export type AgentEnd = "done" | "stuck" | "out_of_turns" | "refused";

const maxStrikes = 3;

export async function runAgent(agent: Agent): Promise<AgentEnd> {
  let messages: Message[] = [{ role: "user", text: agent.task }];
  let strikes = 0;
  let lastCalls = "";
  let repeats = 0;

  for (let turn = 1; turn <= agent.maxTurns; turn += 1) {
    const reply = await agent.ask(turn, messages);
    if (reply.stop === "refused") return "refused";
    if (reply.stop === "context_full") {
      // The history no longer fits, so the model cannot be asked to sum it up.
      messages = [{ role: "user", text: restartFrom(agent.task, callsMade(messages)) }];
      continue;
    }
    messages.push({ role: "assistant", reply });

    const calls = JSON.stringify(reply.calls.map(({ name, input }) => [name, input]));
    repeats = calls === lastCalls ? repeats + 1 : 0;
    lastCalls = calls;

    const response =
      reply.calls.length > 0
        ? await runCalls(agent, turn, reply, repeats >= 2)
        : await nudge(agent, turn, reply);
    if (!response) return "done";

    strikes = response.isStrike ? strikes + 1 : 0;
    if (strikes > maxStrikes) return "stuck";
    messages.push(response.message);

    if (isNearlyFull(agent, reply, response.message)) {
      turn += 1;
      const summary = await agent.ask(turn, [...messages, { role: "user", text: summaryRequest }]);
      messages = [{ role: "user", text: restartFrom(agent.task, summary.text || callsMade(messages)) }];
    }
  }
  return "out_of_turns";
}

interface Response {
  message: Message;
  isStrike: boolean;
}

async function runCalls(
  agent: Agent,
  turn: number,
  reply: Reply,
  isRepeat: boolean,
): Promise<Response | undefined> {
  const results: ToolResult[] = [];
  let misuses = 0;

  for (const [index, call] of reply.calls.entries()) {
    const { output, isError = false, isMisuse, finishes } = await agent.call(turn, index, call);
    if (finishes) return undefined;
    if (isMisuse) misuses += 1;

    const text = isRepeat ? `${output}\n\n${nudges.repeat}` : output;
    results.push({ callId: call.id, name: call.name, output: text, isError });
  }
  return { message: { role: "tool", results }, isStrike: isRepeat || misuses === results.length };
}

async function nudge(agent: Agent, turn: number, { stop }: Reply): Promise<Response | undefined> {
  const isCut = stop === "output_limit" || stop === "malformed_call";
  const text = isCut ? nudges[stop] : await agent.review(turn);
  return text === undefined ? undefined : { message: { role: "user", text }, isStrike: true };
}

function isNearlyFull(agent: Agent, { usage, window }: Reply, next: Message): boolean {
  // Code and JSON run to about three characters a token.
  const tokens = usage.inputTokens + usage.outputTokens + JSON.stringify(next).length / 3;
  return tokens > 0.85 * Math.min(window, agent.contextTokens);
}

function callsMade(messages: Message[]): string {
  const calls = messages.flatMap((message) => (message.role === "assistant" ? message.reply.calls : []));
  const lines = calls
    .slice(-30)
    .map(({ name, input }) => `- ${name} ${JSON.stringify(input)?.slice(0, 100)}`);
  return `Your last tool calls:\n${lines.join("\n")}`;
}
