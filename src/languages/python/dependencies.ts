import { posix } from "node:path";
import { places } from "../../protocol/layout.ts";
import type { DependencyPlan, ProjectView } from "../profile.ts";
import { shellWords } from "../shell.ts";
import listRequirements from "./list-requirements.py?raw";
import { type LocalPackage, localLine, localPackages, packageFiles } from "./local-packages.ts";
import { developmentNames, type PythonManager, pip, poetry, uv } from "./managers.ts";
import { type Pyproject, readPyproject, reducedPyproject } from "./pyproject.ts";
import { pythonVersion } from "./version.ts";

export const settingsFiles = ["uv.lock", "uv.toml", "poetry.lock"];

const buildTools = `${places.environment}/build-tools`;
const withBuildTools = `PYTHONPATH=${buildTools} PATH="$PATH:${buildTools}/bin"`;
const computedList = "computed-requirements.txt";
const listName = /^([^/]*(requirements|constraints)[^/]*|requirements\/.*)\.(txt|in)$/;

export async function pythonDependencies(project: ProjectView): Promise<DependencyPlan> {
  const manifests = project.paths.filter((path) => packageFiles.includes(posix.basename(path)));
  const lists = project.paths.filter((path) => listName.test(path));
  const texts = await project.texts([
    ...manifests,
    ...lists,
    ...settingsFiles,
    ".python-version",
    ".tool-versions",
  ]);

  const pyproject = readPyproject(texts.get("pyproject.toml"));
  const wanted = lists.filter(isForTests);
  const packages = localPackages(project.paths, texts, wanted);
  const locked = lockingManager(pyproject, texts);
  const computed = locked ? [] : foldersWith("computed", packages);
  const listed = foldersWith("listed", packages).map((folder) => posix.join(folder, "pyproject.toml"));
  const {
    manager,
    tool = "",
    install,
    add,
  } = locked ?? pip(pyproject, computed.length > 0 ? [...wanted, computedList] : wanted, listed);

  const ownManifests = manifests.filter((path) =>
    packages.some(({ folder }) => folder === posix.dirname(path)),
  );
  const own = [...ownManifests, ...lists, ...settingsFiles].filter((path) => texts.has(path));
  const editables = shellWords(
    ...packages.flatMap(({ folder, requires }) => (requires ? ["-e", `./${folder}`] : [])),
  );
  const backends = new Set([
    "wheel",
    "editables",
    "build",
    ...packages.flatMap(({ requires = [] }) => requires),
  ]);
  const fetchBackends = `uv pip install --target ${buildTools} ${shellWords(...backends)}`;

  return {
    manager,
    version: pythonVersion(pyproject, texts),
    files: [...new Set([...own, ...namedFiles(project, own, texts)])],
    reduced: new Map(own.flatMap((path) => reduced(path, texts.get(path) ?? ""))),
    tool: `uv venv --quiet --no-project --allow-existing ${places.environment}\n${tool}`,
    probe: "uv pip install six",
    inspect:
      computed.length > 0
        ? { fetch: fetchBackends, script: inspection(computed), file: computedList }
        : undefined,
    fetch: [
      install,
      `[ -x ${places.environment}/bin/pytest ] || uv pip install pytest`,
      editables && fetchBackends,
      "python -m compileall -qq -j0 $VIRTUAL_ENV || true",
      "rm -rf ~/.cache",
    ].join("\n"),
    build: editables
      ? [`${withBuildTools} uv pip install --quiet --offline --no-deps --no-build-isolation ${editables}`]
      : [],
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

function lockingManager(pyproject: Pyproject, texts: Map<string, string>): PythonManager | undefined {
  if (texts.has("uv.lock")) return uv(pyproject);

  const usesPoetry = texts.has("poetry.lock") || (pyproject.tool.poetry && !pyproject.project);
  return usesPoetry ? poetry(pyproject, texts.has("poetry.lock")) : undefined;
}

function isForTests(list: string): boolean {
  const purpose = list.replace(/\.txt$/, "").replace(/[-_.]?requirements[-_./]?/, "");
  return ["", "base", ...developmentNames].includes(purpose.toLowerCase());
}

function foldersWith(dependencies: LocalPackage["dependencies"], packages: LocalPackage[]): string[] {
  return packages.filter((local) => local.dependencies === dependencies).map(({ folder }) => folder);
}

function inspection(folders: string[]): string {
  const args = shellWords(
    listRequirements,
    developmentNames.join(","),
    ...folders.map((folder) => `./${folder}`),
  );
  // The workspace is taken off the path, so that a project's own `build` folder hides no package.
  return `${withBuildTools} python -c "import sys; sys.path.pop(0); exec(sys.argv.pop(1))" ${args} >${computedList}`;
}

/** Lines that name local folders are left out of a fetch. Those are installed when the project is built. */
function reduced(path: string, text: string): [string, string][] {
  if (path.endsWith("pyproject.toml")) return [[path, reducedPyproject(text)]];
  return listName.test(path) ? [[path, text.replace(localLine, "")]] : [];
}

/** Included requirements, and local archives. */
function namedFiles(project: ProjectView, own: string[], texts: Map<string, string>): string[] {
  const namedIn = (path: string): string[] =>
    (texts.get(path)?.match(/[\w./-]+\.(txt|in|whl|tar\.gz)\b/g) ?? []).map((word) =>
      posix.join(posix.dirname(path), word),
    );

  const named = new Set(own.filter((path) => !path.endsWith(".lock")).flatMap(namedIn));
  return project.paths.filter((path) => named.has(path));
}
