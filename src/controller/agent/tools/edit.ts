import { isUtf8 } from "node:buffer";
import * as z from "zod";
import { maxFileBytes } from "./read.ts";
import { defineTool, withRefusals } from "./tool.ts";

export const edit = defineTool({
  name: "edit",
  description:
    "Replaces an exact piece of text in a file. The piece must occur once, unless replace_all is set.",
  input: z.object({
    path: z.string().min(1),
    old_text: z.string().min(1).describe("As it stands in the file, without line numbers."),
    new_text: z.string(),
    replace_all: z.boolean().default(false),
  }),

  async run({ path, old_text, new_text, replace_all }, { workbench }) {
    const result = await workbench.change(async (sandbox) => {
      const bytes = await sandbox.read(path, maxFileBytes);
      if (!isUtf8(bytes)) return `${path} is not UTF-8 text, so change it with bash.`;

      // Models write \n, whatever the file uses.
      const text = String(bytes);
      const inFileStyle = (piece: string): string =>
        text.includes("\r\n") ? piece.replace(/\r?\n/g, "\r\n") : piece;
      const parts = text.split(inFileStyle(old_text));

      if (parts.length === 1) return `old_text is not in ${path}. Read the file, and copy the text exactly.`;
      if (parts.length > 2 && !replace_all) {
        return `old_text occurs ${parts.length - 1} times in ${path}. Give more of its context, or set replace_all.`;
      }
      await sandbox.write(path, parts.join(inFileStyle(new_text)));
      return undefined;
    });

    if (result.value) return { output: result.value, isError: true };
    return withRefusals(
      result.refused.length > 0 && result.changed.length === 0 ? "" : `Edited ${path}.`,
      result,
    );
  },
});
