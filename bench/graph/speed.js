// Times the graph beside @colbymchenry/codegraph, taking turns, on copies of the repositories.
//   node bench/graph/speed.js --peer PATH/TO/codegraph [--runs 3] [--only index,sync,query,explain] REPOSITORY…
import { execFileSync } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import {
  copyOf,
  isTestFile,
  languageOf,
  mainLanguage,
  median,
  scratchFolder,
  timed,
  trackedFiles,
  trust,
} from "./repository.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peer: { type: "string" },
    runs: { type: "string", default: "3" },
    only: { type: "string", default: "index,sync,query,explain" },
  },
});
if (!options.peer) throw new Error("Give the path of the codegraph program with --peer.");

const samples = 5;
const newFunction = {
  ts: (name) => `\nexport function ${name}() {}\n`,
  js: (name) => `\nfunction ${name}() {}\n`,
  py: (name) => `\n\ndef ${name}():\n    pass\n`,
  go: (name) => `\nfunc ${name}() {}\n`,
  rs: (name) => `\npub fn ${name}() {}\n`,
};

function sidesFor(cwd) {
  const home = scratchFolder();
  const quiet = {
    CODEGRAPH_TELEMETRY: "0",
    CODEGRAPH_NO_UPDATE_CHECK: "1",
    CODEGRAPH_NO_DOWNLOAD: "1",
    CODEGRAPH_NO_DAEMON: "1",
  };
  const settings = { cwd, env: { ...process.env, ...quiet, HOME: home, TRUST_HOME: join(home, "trust") } };

  return [
    {
      settings,
      program: trust,
      index: ["index"],
      find: "find",
      state: join(home, "trust"),
      ask: (question) => ({ name: "trust_explain", arguments: { question } }),
    },
    {
      settings,
      program: [resolve(options.peer)],
      index: ["init", "."],
      find: "query",
      state: join(cwd, ".codegraph"),
      ask: (query) => ({ name: "codegraph_explore", arguments: { query } }),
    },
  ];
}

const run = (side, ...args) => timed([...side.program, ...args], side.settings);
const spread = (items) =>
  Array.from({ length: samples }, (_, at) => items[Math.floor(((at + 0.5) * items.length) / samples)]);

/** Each side's median, from rounds in which they take turns. */
function compare(rounds, field, unit, digits) {
  const [ours, theirs] = [0, 1].map((side) => median(rounds.map((round) => round[side][field])));
  return `${ours.toFixed(digits)} / ${theirs.toFixed(digits)} ${unit}, ${(theirs / ours).toFixed(1)}x`;
}

function coldIndex(sides) {
  return sides.map((side) => {
    rmSync(side.state, { recursive: true, force: true });
    return run(side, ...side.index);
  });
}

/** Adds a function to a file, syncs, and checks that both sides then know it. */
function syncOneFile(sides, path, name) {
  appendFileSync(join(sides[0].settings.cwd, path), newFunction[languageOf(path)](name));
  const times = sides.map((side) => run(side, "sync"));

  for (const { program, find, settings } of sides) {
    const [command, ...args] = program;
    const answer = execFileSync(command, [...args, find, name], { ...settings, encoding: "utf8" });
    if (!answer.includes(path)) throw new Error(`${command} did not sync ${path}.`);
  }
  return times;
}

/** Pairs of functions of which one calls the other, evenly spread over the code outside the tests. */
function callPairs({ program: [command, ...args], settings }) {
  const lines = execFileSync(command, [...args, "export"], {
    ...settings,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const isFunction = ({ kind, file }) => /function|method/.test(kind) && !isTestFile(file);
  const edges = lines.trimEnd().split("\n").map(JSON.parse);

  const calls = edges.filter(({ kind, from, to }) => kind === "calls" && isFunction(from) && isFunction(to));
  return spread(calls).map(({ from, to }) => [from.name, to.name].map((name) => name.split(".").at(-1)));
}

async function explainWarm(sides, questions) {
  const clients = [];
  for (const { program, settings } of sides) {
    const [command, ...args] = program;
    const client = new Client({ name: "bench", version: "1" });
    await client.connect(
      new StdioClientTransport({ command, args: [...args, "serve", "--mcp"], ...settings, stderr: "ignore" }),
    );
    clients.push(client);
  }

  const ask = async (side, question) => {
    const started = performance.now();
    const { isError, content } = await clients[side].callTool(sides[side].ask(question));
    if (isError) throw new Error(content[0].text);
    return { milliseconds: performance.now() - started };
  };

  // The first questions only warm the servers up.
  const rounds = [];
  for (const question of ["how is an error handled", "where is input parsed", ...questions]) {
    rounds.push([await ask(0, question), await ask(1, question)]);
  }
  await Promise.all(clients.map((client) => client.close()));
  return rounds.slice(2);
}

async function measure(original) {
  const root = copyOf(original);
  const sides = sidesFor(root);
  const wanted = (part) => options.only.split(",").includes(part);
  const sources = trackedFiles(root).filter(languageOf);

  const cold = Array.from({ length: wanted("index") ? Number(options.runs) : 1 }, () => coldIndex(sides));
  const pairs = callPairs(sides[0]);
  const row = {
    repository: `${basename(original)} (${sources.length})`,
    index: compare(cold, "wall", "s", 2),
    "index CPU": compare(cold, "cpu", "s", 1),
    memory: compare(cold, "megabytes", "MB", 0),
  };

  if (wanted("sync")) {
    const language = mainLanguage(root);
    const edited = spread(sources.filter((path) => languageOf(path) === language && !isTestFile(path)));
    row.sync = compare(
      edited.map((path, at) => syncOneFile(sides, path, `benchAdded${at}`)),
      "wall",
      "s",
      2,
    );
  }
  if (wanted("query")) {
    row.query = compare(
      pairs.map(([name]) => sides.map((side) => run(side, side.find, name))),
      "wall",
      "s",
      2,
    );
  }
  if (wanted("explain")) {
    const questions = pairs.map(([from, to]) => `how does ${from} use ${to}`);
    row.explain = compare(await explainWarm(sides, questions), "milliseconds", "ms", 0);
  }
  return row;
}

const rows = [];
for (const path of positionals) rows.push(await measure(resolve(path)));

console.log("trust / codegraph, and how many times better trust is");
console.table(rows);
