// Compares the graph's call edges with a type checker's answers.
//   node bench/graph/accuracy.js [--precise] [--answers FOLDER] [--list wrong|missed] REPOSITORY…
// --answers keeps the checker's answers, so that a second run need not wait for them.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { isTestFile, mainLanguage, scratchFolder, trust } from "./repository.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { precise: { type: "boolean" }, answers: { type: "string" }, list: { type: "string" } },
});

const oracleFile = (name) => join(import.meta.dirname, "oracles", name);
const checker = [process.execPath, oracleFile("typescript.js")];
const oracles = {
  ts: checker,
  js: checker,
  py: ["python3", oracleFile("python.py")],
  go: ["go", "run", oracleFile("go.go")],
};

const output = ([command, ...args], settings) =>
  execFileSync(command, args, { encoding: "utf8", maxBuffer: 2 ** 30, ...settings });
const jsonLines = (text) => text.split("\n").filter(Boolean).map(JSON.parse);
const siteKey = ({ file, line, column }) => `${file}:${line}:${column}`;
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}% of ${whole}`;

function answersFor(root) {
  const folder = options.answers ?? scratchFolder();
  const file = join(folder, `${basename(root)}.jsonl`);

  mkdirSync(folder, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, output([...oracles[mainLanguage(root)], root]));
  return jsonLines(readFileSync(file, "utf8"));
}

function callsBySite(root) {
  const settings = { cwd: root, env: { ...process.env, TRUST_HOME: scratchFolder() } };
  if (options.precise) output([...trust, "index", "--precise"], settings);

  const calls = new Map();
  for (const edge of jsonLines(output([...trust, "export"], settings))) {
    if (edge.kind === "calls")
      calls.set(siteKey(edge.evidence), [...(calls.get(siteKey(edge.evidence)) ?? []), edge]);
  }
  return calls;
}

function measure(root) {
  const answers = answersFor(root);
  const calls = callsBySite(root);
  const unbuilt = new Set(answers.map((answer) => answer.unbuilt));
  const counts = { right: 0, wrong: 0, unjudged: 0 };
  const wanted = [];

  for (const answer of answers.filter(({ file }) => file)) {
    const isRight = ({ to }) => answer.targets.some(({ file, line }) => file === to.file && line === to.line);
    const edges = calls.get(siteKey(answer)) ?? [];

    for (const edge of edges) {
      const verdict =
        !answer.isKnown || unbuilt.has(edge.to.file) ? "unjudged" : isRight(edge) ? "right" : "wrong";
      counts[verdict]++;
      if (verdict === options.list) list(root, answer, `${edge.provenance} ${edge.to.file}:${edge.to.line}`);
    }
    if (answer.isWanted) wanted.push({ isFound: edges.some(isRight), isTest: isTestFile(answer.file) });
    if (answer.isWanted && !edges.some(isRight) && options.list === "missed") list(root, answer, "");
  }

  const recall = (sites) => percent(sites.filter(({ isFound }) => isFound).length, sites.length);
  return {
    repository: basename(root),
    precision: percent(counts.right, counts.right + counts.wrong),
    recall: recall(wanted),
    "recall without tests": recall(wanted.filter(({ isTest }) => !isTest)),
    "edges not judged": counts.unjudged,
  };
}

function list(root, answer, found) {
  const source = readFileSync(join(root, answer.file), "utf8").split("\n")[answer.line - 1];
  const expected = answer.targets.slice(-1).map(({ file, line }) => `${file}:${line}`);
  console.log([siteKey(answer), expected, found, source.trim().slice(0, 110)].join("\t"));
}

console.table(positionals.map((path) => measure(resolve(path))));
