import type { Toolchain } from "../../../languages/profile.ts";
import { bash } from "./bash.ts";
import { edit } from "./edit.ts";
import { graphTools } from "./graph.ts";
import { installTool } from "./install.ts";
import { read } from "./read.ts";
import { glob, grep } from "./search.ts";
import type { Tool } from "./tool.ts";
import { write } from "./write.ts";

/** For the planner, which only looks. */
export const readingTools: Tool[] = [read, glob, grep, ...graphTools];

/** For the roles that change files. What each may change is set by its stage's ownership. */
export function writingTools(toolchain: Toolchain): Tool[] {
  return [...readingTools, write, edit, bash, installTool(toolchain)];
}
