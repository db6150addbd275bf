import { posix } from "node:path";
import picomatch from "picomatch";
import satisfies from "semver/functions/satisfies.js";
import { places } from "../../protocol/layout.ts";
import type { DependencyPlan, ProjectView } from "../profile.ts";
import { shellWords } from "../shell.ts";
import { pinnedVersion } from "../version.ts";
import { developmentName, type PythonManager, pip, poetry, uv } from "./managers.ts";
import { type Pyproject, readPyproject, reducedPyproject } from "./pyproject.ts";

export const rootFiles = ["uv.lock", "uv.toml", "poetry.lock", "setup.py", "setup.cfg"];

// In order of preference. The first is the image's default.
const pythonVersions = ["3.13", "3.12", "3.11", "3.10", "3.14", "3.9", "3.8"];

const buildTools = `${places.environment}/build-tools`;

export async function pythonDependencies(project: ProjectView): Promise<DependencyPlan> {
  const manifests = project.paths.filter((path) => /(^|\/)pyproject\.toml$/.test(path));
  const lists = project.paths.filter((path) =>
    /^([^/]*(requirements|constraints)[^/]*|requirements\/.*)\.(txt|in)$/.test(path),
  );
  const texts = await project.texts([
    ...manifests,
    ...lists,
    ...rootFiles,
    ".python-version",
    ".tool-versions",
  ]);

  const pyproject = readPyproject(texts.get("pyproject.toml"));
  const isMember = picomatch(
    (pyproject.tool.uv?.workspace?.members ?? []).map((glob) => `${glob}/pyproject.toml`),
  );
  const members = manifests.filter((path) => path === "pyproject.toml" || isMember(path));
  const packages = buildable(members, texts);

  const { manager, tool = "", install, add } = choose(pyproject, lists, texts);
  const own = [...members, ...lists, ...rootFiles].filter((path) => texts.has(path));
  const backends = shellWords("wheel", "editables", ...new Set(packages.flatMap(({ requires }) => requires)));
  const editables = shellWords(...packages.flatMap(({ folder }) => ["-e", `./${folder}`]));

  return {
    manager,
    version: pythonVersion(pyproject, texts),
    files: [...new Set([...own, ...namedFiles(project, own, texts)])],
    reduced: new Map(members.map((path) => [path, reducedPyproject(texts.get(path))])),
    tool: `uv venv --quiet --no-project --allow-existing ${places.environment}\n${tool}`,
    probe: "uv pip install six",
    fetch: [
      install,
      `[ -x ${places.environment}/bin/pytest ] || uv pip install pytest`,
      editables && `uv pip install --target ${buildTools} ${backends}`,
      "python -m compileall -qq -j0 $VIRTUAL_ENV || true",
      "rm -rf ~/.cache",
    ].join("\n"),
    build: editables
      ? `PYTHONPATH=${buildTools} PATH="$PATH:${buildTools}/bin" uv pip install --quiet --offline --no-deps --no-build-isolation ${editables}`
      : undefined,
    add,
    env: {
      VIRTUAL_ENV: places.environment,
      UV_PROJECT_ENVIRONMENT: places.environment,
      UV_PYTHON_DOWNLOADS: "never",
      PYTHONDONTWRITEBYTECODE: "1",
    },
    path: [`${places.environment}/bin`],
  };
}

function choose(pyproject: Pyproject, lists: string[], texts: Map<string, string>): PythonManager {
  if (texts.has("uv.lock")) return uv(pyproject);
  if (texts.has("poetry.lock") || (pyproject.tool.poetry && !pyproject.project)) {
    return poetry(pyproject, texts.has("poetry.lock"));
  }

  const purpose = (path: string): string =>
    path.replace(/\.txt$/, "").replace(/[-_.]?requirements[-_./]?/, "");
  const wanted = lists.filter(
    (path) => ["", "base"].includes(purpose(path)) || developmentName.test(purpose(path)),
  );
  return pip(pyproject, wanted, texts.has("setup.py") ? "setup.py" : undefined);
}

/** The folders that are installed in editable form, with what their build back ends need. */
function buildable(members: string[], texts: Map<string, string>): { folder: string; requires: string[] }[] {
  const packages = members.flatMap((path) => {
    const { "build-system": system, tool } = readPyproject(texts.get(path));
    return system && tool.poetry?.["package-mode"] !== false
      ? [{ folder: posix.dirname(path), ...system }]
      : [];
  });

  const needsSetuptools = texts.has("setup.py") && !packages.some(({ folder }) => folder === ".");
  return needsSetuptools ? [...packages, { folder: ".", requires: ["setuptools"] }] : packages;
}

/**
 * Included requirements and local archives. Only running setup.py tells what it needs, so a project that has
 * one also gives the fetch each file whose name it mentions, such as its README or version file.
 */
function namedFiles(project: ProjectView, own: string[], texts: Map<string, string>): string[] {
  const words = (path: string): string[] => texts.get(path)?.match(/[\w./-]+\.\w+|\b[A-Z]{6,}\b/g) ?? [];
  const inSetup = new Set(["setup.py", "setup.cfg"].flatMap(words).map((word) => posix.basename(word)));
  const inOthers = new Set(
    own
      .filter((path) => !path.endsWith(".lock"))
      .flatMap((path) => words(path).map((word) => posix.join(posix.dirname(path), word)))
      .filter((path) => /\.(txt|in|whl|tar\.gz)$/.test(path)),
  );

  const isNearRoot = (path: string): boolean => path.split("/").length <= 3;
  return project.paths.filter(
    (path) => inOthers.has(path) || (isNearRoot(path) && inSetup.has(posix.basename(path))),
  );
}

function pythonVersion(pyproject: Pyproject, texts: Map<string, string>): string | undefined {
  const pinned = /3\.\d+/.exec(pinnedVersion(texts, [".python-version"], "python") ?? "")?.[0];
  const required =
    pyproject.project?.["requires-python"] ?? pyproject.tool.poetry?.dependencies.python ?? "*";

  // PEP 440's specifiers, spelled as semver ranges.
  const range = String(required)
    .replace(/~=\s*(\d+\.\d+\.\d+)/g, "~$1")
    .replace(/~=/g, "^")
    .replace(/==\s*(\d+\.\d+)[\d.*]*/g, "$1.x")
    .replace(/!=\s*[\d.*]+|,/g, " ");
  const version = pinned ?? pythonVersions.find((candidate) => satisfies(`${candidate}.99`, range));
  return version === pythonVersions[0] ? undefined : version;
}
