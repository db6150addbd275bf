import { ask, type Query, toolName } from "../../../graph/queries/query.ts";
import { queries } from "../../../graph/queries/table.ts";
import { RefusalError, UsageError } from "../../../host/errors.ts";
import { headAndTail } from "../../../protocol/head-and-tail.ts";
import { outputBytes, type Tool } from "./tool.ts";

/** The code graph's queries, over the agent's current snapshot. They only parse, so they need no sandbox. */
export const graphTools: Tool[] = queries.map(toTool);

function toTool(query: Query): Tool {
  return {
    name: toolName(query),
    description: query.description,
    input: query.input,

    async run(input, { workbench }) {
      try {
        return {
          output: headAndTail(query.render(await ask(workbench.graph(), query, input)), 2 * outputBytes),
        };
      } catch (error) {
        if (!(error instanceof RefusalError || error instanceof UsageError)) throw error;
        return { output: `${error.message} ${error.remedy}`, isError: true };
      }
    },
  };
}
