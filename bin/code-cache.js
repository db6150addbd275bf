// V8's compiled code for each file of dist/, which halves a command's start on Node 20. Later versions of Node
// have a cache of their own.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import module, { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

function compile(filename, cachedData) {
  return new Script(module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });
}

export async function writeCodeCache(filename) {
  // The cache holds the functions that are compiled by now, and must be made under the flags that read it.
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--no-lazy");
  const script = compile(filename);
  setFlagsFromString("--lazy");

  writeFileSync(`${filename}.cache`, script.createCachedData());
}

/** V8 passes over a cache that another version of it wrote. */
export function useCodeCache(folder) {
  if (module.enableCompileCache) return void module.enableCompileCache();

  const plainly = module._extensions[".js"];
  module._extensions[".cjs"] = (loaded, filename) => {
    if (!filename.startsWith(folder) || !existsSync(`${filename}.cache`)) return plainly(loaded, filename);

    const run = compile(filename, readFileSync(`${filename}.cache`)).runInThisContext();
    run(loaded.exports, createRequire(filename), loaded, filename, dirname(filename));
  };
}
