#!/usr/bin/env node
// This folder is CommonJS, so that a command does not wait for Node to start its loader of ES modules.
const { join } = require("node:path");
const { useCodeCache } = require("./code-cache.js");

// That check takes longer than some commands, and "engines" in package.json says the same at install time.
process.env.OCLIF_DISABLE_ENGINE_WARNING = "true";
useCodeCache(join(__dirname, "../dist"));

require("../dist/main.cjs").main(process.argv.slice(2));
