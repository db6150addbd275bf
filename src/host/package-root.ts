import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The folder that trust is installed in, whether this code runs bundled or from source. */
export const packageRoot: string = above(import.meta.dirname);

function above(folder: string): string {
  return existsSync(join(folder, "package.json")) ? folder : above(dirname(folder));
}
