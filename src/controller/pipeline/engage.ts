import { UsageError } from "../../host/errors.ts";
import { headAndTail } from "../../protocol/head-and-tail.ts";
import { type AgentEnd, type CallOutcome, runAgent } from "../agent/loop.ts";
import { callTool, definitionOf, type Tool } from "../agent/tools/tool.ts";
import { Workbench } from "../agent/workbench.ts";
import type { Message, Reply, Role, ToolCall } from "../providers/model.ts";
import type { Snapshot } from "../workspace/snapshots.ts";
import type { Ownership } from "./ownership.ts";
import { addPackages } from "./packages.ts";
import type { StageContext } from "./stage.ts";

export interface Assignment {
  role: Role;
  system: string;
  task: string;
  tools: Tool[];
  snapshot: Snapshot;
  owns: Ownership;
  /** What is still wrong when the agent says that it is done. */
  review(workbench: Workbench): Promise<string | undefined>;
}

export interface Engagement {
  end: AgentEnd;
  snapshot: Snapshot;
  /** The output of the tool call that handed in the work, if one did. */
  handedIn?: string;
}

// All of a plan's modules are built together, in one lane.
const module = "all";

/** Runs an agent in a sandbox, with every reply and tool result checkpointed. */
export async function engage(context: StageContext, assignment: Assignment): Promise<Engagement> {
  const { journal, settings, sandboxes, stage, attempt } = context;
  const { role, tools } = assignment;
  const key = `${module}/${stage}/${attempt}`;
  const definitions = tools.map(definitionOf);
  let handedIn: string | undefined;

  const workbench = new Workbench(sandboxes, assignment.snapshot, {
    ...assignment.owns,
    alsoProtected: context.protectedPaths,
    allowProtected: settings.sandbox.allow_protected,
    maxBytes: settings.sandbox.limits.change_size,
  });

  // A resume must rebuild the very same history, whatever has happened to trust's prompts and the settings since.
  const opening = {
    system: assignment.system,
    task: assignment.task,
    contextTokens: settings.pipeline.context_tokens,
  };
  const { system, task, contextTokens } = (
    await journal.step(`${key}/opening`, async () => ({ result: opening }))
  ).result;

  async function ask(turn: number, messages: Message[]): Promise<Reply> {
    const step = await journal.step(`${key}/${turn}`, async () => {
      context.budget.checkTokens();

      const request = { role, turn: { module, stage, attempt, turn }, system, tools: definitions, messages };
      const reply = await context.tape.complete({
        ...request,
        signal: context.signal,
        onText: streamTo(context),
      });
      if (reply.stop === "context_full" && messages.length === 1) throw windowTooSmall(reply);

      context.budget.spend(reply.usage);
      return {
        result: reply,
        event: { type: "reply", model: reply.model, text: reply.text, usage: reply.usage },
      };
    });
    return step.result;
  }

  async function call(turn: number, index: number, toolCall: ToolCall): Promise<CallOutcome> {
    const install = async (packages: string[], isDevelopment: boolean): Promise<Snapshot> => {
      const snapshot = await addPackages(context, workbench.snapshot, {
        label: `${turn}.${index}`,
        packages,
        isDevelopment,
      });
      await sandboxes.fetchDependencies(snapshot);
      return snapshot;
    };

    const step = await journal.step(`${key}/${turn}/call/${index}`, async () => {
      const outcome = await callTool(tools, toolCall, { workbench, install });
      const result = { ...outcome, output: [...workbench.takeNotes(), outcome.output].join("\n\n") };
      const event = {
        type: "tool",
        name: toolCall.name,
        subject: subjectOf(toolCall),
        isError: outcome.isError ?? false,
      } as const;
      return { result: outcome.finishes ? outcome : result, snapshot: workbench.snapshot, event };
    });

    workbench.moveTo(step.snapshot ?? workbench.snapshot);
    if (toolCall.name === "bash") workbench.noteCommand();
    if (step.result.finishes) handedIn = step.result.output;
    return step.result;
  }

  async function review(turn: number): Promise<string | undefined> {
    const step = await journal.step(`${key}/${turn}/review`, async () => ({
      result: (await assignment.review(workbench)) ?? null,
    }));
    return step.result === null ? undefined : headAndTail(step.result, 12_000);
  }

  try {
    const end = await runAgent({
      task,
      maxTurns: settings.pipeline.max_turns,
      contextTokens,
      ask,
      call,
      review,
    });
    return { end, snapshot: workbench.snapshot, handedIn };
  } finally {
    workbench.release();
  }
}

export function describeEnd(role: Role, end: AgentEnd): string | undefined {
  const endings = {
    done: undefined,
    stuck: `The ${role} made no headway.`,
    out_of_turns: `The ${role} used all its turns (pipeline.max_turns).`,
    refused: `The ${role}'s model refused the task.`,
  };
  return endings[end];
}

function windowTooSmall({ model }: Reply): UsageError {
  const remedy = "Choose a model with a larger window. For Ollama, raise models.ollama_context.";
  return new UsageError(`The task alone does not fit in the context window of ${model}.`, remedy);
}

function streamTo({ attendant }: StageContext): (text: string) => void {
  let recent = "";
  attendant.detail("Waiting for the model");

  return (text) => {
    recent = (recent + text).slice(-500);
    attendant.detail(recent);
  };
}

/** The argument that best tells a person what a call is about. */
function subjectOf({ input }: ToolCall): string {
  const { path, command, pattern, packages, name, symbol, question } = (input ?? {}) as Record<
    string,
    unknown
  >;
  const subject = [path, command, pattern, packages, name, symbol, question]
    .flat()
    .filter((value) => typeof value === "string");
  return subject.join(" ").split("\n")[0]?.slice(0, 100) ?? "";
}
