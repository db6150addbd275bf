#!/usr/bin/env node
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { useCodeCache } from "./code-cache.js";

// That check takes longer than some commands, and "engines" in package.json says the same at install time.
process.env.OCLIF_DISABLE_ENGINE_WARNING = "true";
useCodeCache(fileURLToPath(new URL("../dist", import.meta.url)));

await createRequire(import.meta.url)("../dist/main.cjs").main(process.argv.slice(2));
