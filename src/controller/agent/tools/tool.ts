import * as z from "zod";
import { counted } from "../../../host/units.ts";
import type { ToolCall, ToolDefinition } from "../../providers/model.ts";
import { RunnerError, SandboxLostError } from "../../sandbox/faults.ts";
import type { Collected } from "../../workspace/change-set.ts";
import type { Snapshot } from "../../workspace/snapshots.ts";
import type { CallOutcome } from "../loop.ts";
import type { Workbench } from "../workbench.ts";

export interface ToolContext {
  workbench: Workbench;
  /** Returns the workbench's snapshot with these packages added and fetched. */
  install(packages: string[], isDevelopment: boolean): Promise<Snapshot>;
}

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  run(input: Input, context: ToolContext): Promise<CallOutcome>;
}

/** How much of a command's output an agent sees. */
export const outputBytes = 8_000;

export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

export function definitionOf({ name, description, input }: Tool): ToolDefinition {
  const { $schema, ...parameters } = z.toJSONSchema(input, {
    io: "input",
    // Bounds and patterns are checked all the same, and a refusal explains them better than they do.
    override: ({ jsonSchema }) => {
      for (const noise of ["maximum", "pattern", "allOf"]) delete jsonSchema[noise];
    },
  });
  return { name, description, parameters };
}

/** Runs a model's call. What the model can mend comes back as a result that says how. */
export async function callTool(tools: Tool[], call: ToolCall, context: ToolContext): Promise<CallOutcome> {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool)
    return misuse(
      `You have no tool named ${call.name}. Yours are ${tools.map(({ name }) => name).join(", ")}.`,
    );

  const input = tool.input.safeParse(call.input);
  if (!input.success) return misuse(`The arguments were refused:\n${z.prettifyError(input.error)}`);

  try {
    return await tool.run(input.data, context);
  } catch (error) {
    if (error instanceof RunnerError) return { output: error.message, isError: true };

    // Sandboxes that die again and again under one command are dying of it.
    const isOwnDoing = error instanceof SandboxLostError && tool.name === "bash" && error.isLocal;
    if (!isOwnDoing) throw error;
    return {
      output: `${error.message} That command's changes are lost. Do not run it again.`,
      isError: true,
    };
  }
}

export function misuse(output: string): CallOutcome {
  return { output, isError: true, isMisuse: true };
}

/** Tells the agent which of its changes were undone, and why. */
export function withRefusals(output: string, { refused }: Pick<Collected, "refused">): CallOutcome {
  if (refused.length === 0) return { output };

  const lines = refused.slice(0, 20).map(({ path, reason }) => `- ${path.slice(0, 200)}: ${reason}`);
  const undone = `Undone (${counted(refused.length, "file")}):\n${lines.join("\n")}`;
  return { output: `${output}\n\n${undone}`.trim(), isError: true };
}
