import { join } from "node:path";
import { GenericContainer } from "testcontainers";
import { expect, it, onTestFinished } from "vitest";
import { baseRecipe } from "../../../src/controller/sandbox/docker/recipes.ts";
import { packageRoot } from "../../../src/host/package-root.ts";
import { profileOf } from "../../../src/languages/profiles.ts";
import { trust } from "../../support/cli.ts";
import { dockerLines } from "../../support/docker.ts";
import { folderWith, writeFiles } from "../../support/folders.ts";
import { controllerIn } from "../../support/homes.ts";

async function output(cwd: string, script: string) {
  const { status, stdout, stderr } = await trust(["exec", "--", "sh", "-ec", script], { cwd });
  expect(status, stdout + stderr).toBe(0);
  expect(stderr).not.toContain("failed");
  return stdout.trim();
}

/** Has the project's own manager lock an old version, then loosens the manifest so that only the lock holds it. */
async function lockOld(cwd: string, name: string, loosen: (text: string) => string) {
  const controller = await controllerIn(cwd);
  const written = await (await controller.sandboxes()).addPackages(await controller.capture(), [name], false);

  writeFiles(cwd, Object.fromEntries(written.map(({ path, content }) => [path, loosen(String(content))])));
  return written.map(({ path }) => path);
}

it.each([
  ["npm@10.9.0", "package-lock.json", "*", "node"],
  ["pnpm@10.17.0", "pnpm-lock.yaml", "workspace:*", "node"],
  ["yarn@1.22.22", "yarn.lock", "*", "node"],
  ["yarn@4.9.1", "yarn.lock", "workspace:*", "yarn node"],
  ["bun@1.2.20", "bun.lock", "workspace:*", "node"],
])(
  "installs a %s workspace from its lock file, and builds it from the current source",
  async (packageManager, lock, range, node) => {
    const sibling = {
      name: "sibling",
      version: "1.0.0",
      main: "dist.js",
      scripts: { prepare: "cp source.js dist.js" },
    };
    const cwd = folderWith({
      "package.json": JSON.stringify({
        name: "root",
        private: true,
        packageManager,
        workspaces: ["packages/*"],
        dependencies: { sibling: range },
      }),
      "packages/sibling/package.json": JSON.stringify(sibling),
      "packages/sibling/source.js": "module.exports = 'first';",
      ...(packageManager.startsWith("pnpm") && { "pnpm-workspace.yaml": "packages:\n  - packages/*\n" }),
    });
    const specifier = /("ms": "|specifier: |^ms@|^"ms@npm:|ms: "npm:)2\.1\.2/gm;
    expect(await lockOld(cwd, "ms@2.1.2", (text) => text.replace(specifier, "$1^2.1.2"))).toContain(lock);

    const show = `${node} -p 'require("ms/package.json").version + " " + require("sibling")'`;
    expect(await output(cwd, show)).toBe("2.1.2 first");
    writeFiles(cwd, { "packages/sibling/source.js": "module.exports = 'second';" });
    expect(await output(cwd, show)).toBe("2.1.2 second");
  },
);

const backend = (name: string, module: string) =>
  `[build-system]\nrequires = ["${name}"]\nbuild-backend = "${module}"\n`;
const project = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.11"\ndependencies = []\n';
const showPython =
  "cd /; python -c 'import app, six; print(six.__version__, app.word)'; pytest --version >/dev/null 2>&1";

it("installs a uv project from its lock file, with its src layout importable", async () => {
  const cwd = folderWith({
    "pyproject.toml": project + backend("hatchling", "hatchling.build"),
    "uv.lock": 'version = 1\nrequires-python = ">=3.11"\n',
    "src/app/__init__.py": "word = 'built'",
  });
  await lockOld(cwd, "six==1.15.0", (text) => text.replace("==1.15.0", ">=1.15.0"));
  expect(await output(cwd, showPython)).toBe("1.15.0 built");
});

it("installs a poetry project from its lock file", async () => {
  const poetry = '[tool.poetry]\nname = "app"\nversion = "1"\n[tool.poetry.dependencies]\npython = "^3.11"\n';
  const cwd = folderWith({
    "pyproject.toml": poetry + backend("poetry-core", "poetry.core.masonry.api"),
    "app/__init__.py": "word = 'built'",
  });

  expect(await lockOld(cwd, "six==1.15.0", (text) => text)).toContain("poetry.lock");
  expect(await output(cwd, showPython)).toBe("1.15.0 built");
});

it("installs pip's requirements, those that they include, local packages, and what setup.py computes", async () => {
  const cwd = folderWith({
    "requirements.txt": "\ufeff-r lists/pinned.txt\r\n-e .\r\n-e ./libs/near\r\n",
    "lists/pinned.txt": "six==1.15.0\n",
    "setup.py": `import sys, setuptools
sys.path.insert(0, "src")
from app.needs import needs
extras = {"test": ["app[more]"], "more": ["mdurl"], "docs": ["no-such-package-at-all==0"]}
setuptools.setup(name="app", package_dir={"": "src"}, packages=["app"], install_requires=needs, extras_require=extras)`,
    "src/app/needs.py": "needs = ['idna', 'colorama; sys_platform == \"win32\"']",
    "src/app/__init__.py": "word = 'built'",
    "libs/near/setup.cfg":
      "[metadata]\nname = near\n[options]\npy_modules = near\ninstall_requires = tomli-w\n",
    "libs/near/pyproject.toml": backend("setuptools", "setuptools.build_meta"),
    "libs/near/near.py": "import tomli_w",
  });
  expect(await output(cwd, `${showPython}; python -c 'import idna, mdurl, near'`)).toBe("1.15.0 built");
});

it("installs a src layout that names no build back end", async () => {
  const cwd = folderWith({
    "pyproject.toml": project.replace("[]", '["six==1.15.0"]'),
    "src/app/__init__.py": "word = 'built'",
  });
  expect(await output(cwd, showPython)).toBe("1.15.0 built");
});

it("builds workspace members after those that they need, copies local folders, and fetches nothing for an edited program", async () => {
  const member = (name: string, prepare: string, dependencies = {}) =>
    JSON.stringify({ name, version: "1.0.0", scripts: { prepare }, dependencies });
  const root = {
    private: true,
    packageManager: "yarn@1.22.22",
    bin: { tool: "tool.js" },
    workspaces: ["a", "b"],
  };
  const cwd = folderWith({
    "package.json": JSON.stringify({ ...root, name: "root", dependencies: { near: "file:./near" } }),
    "a/package.json": member("a", "cp ../b/built built", { b: "*" }),
    "b/package.json": member("b", "echo in order >built"),
    "near/package.json": '{ "name": "near", "version": "1.0.0" }',
    "near/index.js": "console.log('copied')",
    "tool.js": "#!/usr/bin/env node\n",
  });
  expect(await output(cwd, "cat a/built; node -r near tool.js")).toBe("in order\ncopied");

  writeFiles(cwd, { "tool.js": "#!/usr/bin/env node\nconsole.log('edited')" });
  expect(await trust(["exec", "--", "node", "tool.js"], { cwd })).toMatchObject({
    stdout: "edited\n",
    stderr: "",
  });
});

it("runs the project's own Node and Python", async () => {
  expect(await output(folderWith({ "package.json": "{}", ".nvmrc": "v22.1.0\n" }), "node --version")).toMatch(
    /^v22\./,
  );
  expect(await output(folderWith({ "a.py": "", ".python-version": "3.11\n" }), "python --version")).toMatch(
    /^Python 3\.11\./,
  );
});

it.each([
  ["javascript", { "package.json": '{ "engines": { "node": ">=18 <22" } }' }, "20"],
  ["javascript", { "package.json": '{ "engines": { "node": ">=18" } }' }, undefined],
  ["javascript", { ".nvmrc": "# ours\r\nlts/jod\r\n" }, "22"],
  ["javascript", { ".tool-versions": "python 3.9.1\nnodejs 20.3.0\n" }, "20"],
  ["python", { "pyproject.toml": '[project]\nrequires-python = ">=3.9, <3.12"' }, "3.11"],
  ["python", { "pyproject.toml": '[project]\nrequires-python = "~=3.10.2"' }, "3.10"],
  ["python", { "pyproject.toml": '[project]\nrequires-python = "==3.12.*"' }, "3.12"],
  ["python", { "pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.8"' }, undefined],
])("reads the %s version from %j", async (language, files, version) => {
  const view = { paths: Object.keys(files), texts: async () => new Map(Object.entries(files)) };
  expect((await profileOf(language).toolchain.dependencies(view)).version).toBe(version);
});

it("adds system packages, and runs set-up commands with the project's variables", async () => {
  const config =
    "sandbox:\n  packages: [jq]\n  env: { WORD: hello }\n  setup:\n    - echo '\"'$WORD'\"' >made.json\n";
  expect(await output(folderWith({ ".trust/config.yaml": config }), "jq -r . made.json")).toBe("hello");
});

it("runs in the user's own image, which needs neither Node nor git", async () => {
  const [image] = dockerLines("images", "--format={{.Repository}}:{{.Tag}}").filter((name) =>
    /stand-in-debian:|^debian:trixie-slim/.test(name),
  );
  const cwd = folderWith({ ".trust/config.yaml": `sandbox:\n  image: ${image}\n`, "a.txt": "here" });
  await trust(["allow"], { cwd });

  expect(await output(cwd, "cat a.txt; command -v git node || true")).toBe("here");
});

it("gives a suite that needs PostgreSQL a fresh one each time", async () => {
  const image = "localhost/test-postgres:1";
  await GenericContainer.fromDockerfile(join(packageRoot, "test/fixtures/postgres"))
    .withBuildArgs({ BASE_IMAGE: baseRecipe().name })
    .build(image, { deleteOnExit: false });
  onTestFinished(() => void dockerLines("rmi", "--force", image));

  const cwd = folderWith({
    ".trust/config.yaml": `sandbox:\n  services:\n    db: { image: "${image}", port: 5544, env: { PORT: 5544 } }\n`,
    "requirements.txt": "pg8000\n",
    "test_db.py": `import pg8000.native
def test_stores():
    db = pg8000.native.Connection("postgres", port=5544)
    db.run("CREATE TABLE once AS SELECT 42")
    assert db.run("SELECT * FROM once") == [[42]]`,
  });
  expect((await trust(["exec", "--", "pytest", "-q"], { cwd })).stdout).toContain("1 failed");

  await trust(["allow"], { cwd });
  for (const _again of [1, 2]) expect(await output(cwd, "pytest -q")).toContain("1 passed");
});

it("names a runtime that the engine does not have", async () => {
  const cwd = folderWith({ ".trust/config.yaml": "sandbox:\n  runtime: nonesuch\n" });
  await trust(["allow"], { cwd });

  expect(await trust(["exec", "--", "true"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/sandbox.runtime.*nonesuch/),
  });
});
