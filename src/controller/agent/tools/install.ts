import * as z from "zod";
import type { Toolchain } from "../../../languages/profile.ts";
import { FetchError } from "../../sandbox/faults.ts";
import { defineTool, type Tool } from "./tool.ts";

export function installTool({ packageName }: Toolchain): Tool {
  const name = z
    .string()
    .refine((text) => packageName.test(text), "expected a registry package's name, not a URL or a path");

  return defineTool({
    name: "install",
    description:
      "Adds packages from the language's registry to the manifest, and installs them. It restarts the container.",
    input: z.object({
      packages: z.array(name).min(1).max(30).describe("Names, each with a version only if it needs one."),
      dev: z.boolean().default(false).describe("Whether only tests or types need them."),
    }),

    async run({ packages, dev }, { workbench, install }) {
      try {
        workbench.moveTo(await install(packages, dev));
        return { output: `Installed ${packages.join(", ")}.` };
      } catch (error) {
        if (!(error instanceof FetchError)) throw error;
        return { output: `Nothing was installed. ${error.message}`, isError: true };
      }
    },
  });
}
