import * as z from "zod";
import { defineTool } from "./tool.ts";

export const maxFileBytes = 8 * 2 ** 20;

const maxShownCharacters = 30_000;

export const read = defineTool({
  name: "read",
  description: "Reads a text file, with line numbers. A long file comes in parts.",
  input: z.object({
    path: z.string().min(1),
    offset: z.int().min(1).default(1).describe("The first line to show."),
    limit: z.int().min(1).default(1000).describe("How many lines."),
  }),

  async run({ path, offset, limit }, { workbench }) {
    const bytes = await workbench.use((sandbox) => sandbox.read(path, maxFileBytes));
    if (bytes.includes(0))
      return { output: `${path} is a binary file of ${bytes.length} bytes.`, isError: true };
    if (bytes.length === 0) return { output: `${path} is empty.` };

    const lines = String(bytes)
      .replace(/\r?\n$/, "")
      .split(/\r?\n/);
    const shown: string[] = [];
    let characters = 0;

    for (const line of lines.slice(offset - 1, offset - 1 + limit)) {
      const numbered = `${offset + shown.length}\t${line.length > 2_000 ? `${line.slice(0, 2_000)} […]` : line}`;
      characters += numbered.length;
      if (characters > maxShownCharacters) break;
      shown.push(numbered);
    }

    const next = offset + shown.length;
    const rest = next <= lines.length ? [`[${lines.length} lines in all. Go on with offset ${next}.]`] : [];
    return { output: [...shown, ...rest].join("\n") || `${path} has only ${lines.length} lines.` };
  },
});
