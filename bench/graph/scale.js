// Times a cold index of one copy of a repository, and of ten copies side by side.
//   node bench/graph/scale.js REPOSITORY…
import { basename, resolve } from "node:path";
import { copyOf, scratchFolder, timed, trust } from "./repository.js";

function index(root, copies) {
  const folders = Array.from({ length: copies }, (_, at) => `copy${at}`);
  const env = { ...process.env, TRUST_HOME: scratchFolder() };
  return timed([...trust, "index"], { cwd: copyOf(root, folders), env });
}

const rows = process.argv.slice(2).map((path) => {
  const [one, ten] = [1, 10].map((copies) => index(resolve(path), copies));
  const growth = (field, unit) =>
    `${one[field].toFixed(1)} to ${ten[field].toFixed(1)} ${unit}, ${(ten[field] / one[field]).toFixed(1)}x`;
  return {
    repository: basename(path),
    time: growth("wall", "s"),
    CPU: growth("cpu", "s"),
    memory: growth("megabytes", "MB"),
  };
});

console.table(rows);
