import * as z from "zod";
import { describeResult } from "../../sandbox/sandbox.ts";
import { defineTool, outputBytes, withRefusals } from "./tool.ts";

// A user's own image may have no bash.
const anyShell = 'exec "$(command -v bash || echo sh)" -c "$1"';

export const bash = defineTool({
  name: "bash",
  description:
    "Runs a shell command in /workspace, with no input and no network. Each call is a new shell. " +
    "Background processes keep running. Long output is cut to its head and tail.",
  input: z.object({
    command: z
      .string()
      .min(1)
      .max(100_000)
      .regex(/^[^\0]*$/),
    timeout: z.number().positive().default(120).describe("In seconds. A timeout ends every process."),
  }),

  async run({ command, timeout }, { workbench }) {
    const result = await workbench.change((sandbox) => {
      const timeoutSeconds = Math.min(timeout, sandbox.limits.time);
      return sandbox.shell(anyShell, [command], {
        timeoutSeconds,
        keepBytes: outputBytes,
        env: { NO_COLOR: "1" },
      });
    });

    const changed = result.changed.length > 0 ? `; changed ${result.changed.slice(0, 20).join(", ")}` : "";
    return withRefusals(describeResult(result.value, changed), result);
  },
});
