#!/usr/bin/env node
import module from "node:module";

module.enableCompileCache?.();
// That check takes longer than some commands, and "engines" in package.json says the same at install time.
process.env.OCLIF_DISABLE_ENGINE_WARNING = "true";

const { main } = await import("../dist/main.js");
await main(process.argv.slice(2));
