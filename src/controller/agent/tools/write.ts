import * as z from "zod";
import { defineTool, withRefusals } from "./tool.ts";

export const write = defineTool({
  name: "write",
  description: "Creates a file, with its folders, or replaces all of its text.",
  input: z.object({ path: z.string().min(1), content: z.string() }),

  async run({ path, content }, { workbench }) {
    const result = await workbench.change((sandbox) => sandbox.write(path, content));
    const fate =
      result.changed.length > 0
        ? ""
        : " That changes nothing in the project: it is the same, ignored or outside.";
    return withRefusals(result.refused.length > 0 && fate ? "" : `Wrote ${path}.${fate}`, result);
  },
});
