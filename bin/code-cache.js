// V8's compiled code for each file of dist/, which shortens a command's start on Node 20. Later versions of Node
// have a cache of their own.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { dirname } = require("node:path");
const { Script } = require("node:vm");

function compile(filename, cachedData) {
  return new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });
}

function writeCodeCache(filename) {
  // The cache holds the functions that are compiled by now, and must be made under the flags that read it.
  const { setFlagsFromString } = require("node:v8");
  setFlagsFromString("--no-lazy");
  const script = compile(filename);
  setFlagsFromString("--lazy");

  writeFileSync(`${filename}.cache`, script.createCachedData());
}

/** V8 passes over a cache that another version of it wrote. */
function useCodeCache(folder) {
  if (Module.enableCompileCache) return void Module.enableCompileCache();

  const plainly = Module._extensions[".js"];
  Module._extensions[".cjs"] = (loaded, filename) => {
    if (!filename.startsWith(folder) || !existsSync(`${filename}.cache`)) return plainly(loaded, filename);

    const run = compile(filename, readFileSync(`${filename}.cache`)).runInThisContext();
    run(loaded.exports, Module.createRequire(filename), loaded, filename, dirname(filename));
  };
}

module.exports = { useCodeCache, writeCodeCache };
