// Replays the recorded example into a new folder: the one given, or a temporary one.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const trust = join(root, "bin/run.js");

const [given] = process.argv.slice(2);
const folder = given
  ? resolve(process.env.INIT_CWD ?? ".", given)
  : mkdtempSync(join(tmpdir(), "trust-demo-"));
if (existsSync(folder) && readdirSync(folder).length > 0) {
  console.error(`${folder} is not empty. Give the demo a new folder.`);
  process.exit(2);
}

// Its own repository makes it a project of its own, even inside another one.
mkdirSync(folder, { recursive: true });
spawnSync("git", ["init", "--quiet"], { cwd: folder });

console.log(`This builds a URL shortener in ${folder}.
The model's replies are recorded, so it needs no key. All else is live: the containers, the install,
every test run, the failure and the check of its repair. The first run also builds the images.
`);

const replay = [trust, "develop", "--replay", join(root, "examples/url-shortener")];
const { status } = spawnSync(process.execPath, replay, { cwd: folder, stdio: "inherit" });
if (status !== 0) process.exit(status ?? 1);

console.log(`
To look at it:
  alias trust="node '${trust}'"
  cd '${folder}' && git log --stat && trust exec -- npm test

To build your own request, with a live model:
  trust login claude      # or: trust login google, or start Ollama
  mkdir ~/my-project && cd ~/my-project
  trust develop "Build a command-line tool that …"`);
