import type { CallToolResult, McpServer, ServerContext, ToolAnnotations } from "@modelcontextprotocol/server";
import type * as z from "zod";
import { messageOf, TrustError } from "../host/errors.ts";

/** One MCP tool. A `TrustError` from `call` reaches the model as a result with its remedy. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  output: Output;
  annotations: ToolAnnotations;
  /** The context carries the request's abort signal and a way to report progress. */
  call(input: z.output<Input>, context: ServerContext): Promise<z.output<Output>>;
  render(result: z.output<Output>): string;
}

export function registerTool(server: McpServer, tool: Tool): void {
  const { name, description, input: inputSchema, output: outputSchema, annotations } = tool;

  server.registerTool(
    name,
    { description, inputSchema, outputSchema, annotations },
    async (input, context) => {
      try {
        const result = await tool.call(input, context);
        return { content: [{ type: "text", text: tool.render(result) }], structuredContent: result };
      } catch (error) {
        return failure(error);
      }
    },
  );
}

function failure(error: unknown): CallToolResult & { isError: true } {
  const text = error instanceof TrustError ? `${error.message}\n${error.remedy}` : messageOf(error);
  return { content: [{ type: "text", text }], isError: true };
}
