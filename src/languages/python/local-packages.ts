import { posix } from "node:path";
import picomatch from "picomatch";
import { type Pyproject, readPyproject } from "./pyproject.ts";

/** A folder of the project that is a Python package of its own: the root, a workspace member or a path dependency. */
export interface LocalPackage {
  folder: string;
  /** What its build back end needs. Undefined when it is not installed, like an application. */
  requires?: string[];
  /** Whether its dependencies can be read from pyproject.toml, or only by running its back end. */
  dependencies: "listed" | "computed" | "none";
}

/** A line of a requirements file that names a local folder, such as `-e ./libs/core[test]`. */
export const localLine =
  /^(?:(?:-e|--editable)[ =]*(?=[\w./]+\s*$|\.)|(?=\.))(?!.*\.(?:whl|gz|zip)\b)([\w./-]+).*$/gm;

export const packageFiles = ["pyproject.toml", "setup.py", "setup.cfg"];

export function localPackages(paths: string[], texts: Map<string, string>, lists: string[]): LocalPackage[] {
  const root = readPyproject(texts.get("pyproject.toml"));
  const isMember = picomatch(root.tool.uv?.workspace?.members ?? []);
  const inLists = lists.flatMap((list) =>
    [...(texts.get(list) ?? "").matchAll(localLine)].map(([, folder = ""]) => folder),
  );
  const named = new Set(
    [".", ...inLists, ...pathDependencies(root)].map((folder) => posix.join(folder, ".").replace(/\/$/, "")),
  );

  const folders = new Set(
    [...texts.keys()].filter((path) => packageFiles.includes(posix.basename(path))).map(posix.dirname),
  );
  return [...folders]
    .filter((folder) => named.has(folder) || isMember(folder))
    .map((folder) =>
      describe(
        folder,
        texts,
        folder !== "." || (!texts.has("uv.lock") && paths.some((path) => path.startsWith("src/"))),
      ),
    );
}

function pathDependencies({ tool }: Pyproject): string[] {
  const entries = Object.values({ ...tool.uv?.sources, ...tool.poetry?.dependencies });
  return entries.map((entry) => Object(entry).path).filter((path) => typeof path === "string");
}

/** `isImportedAsInstalled` says whether a package that names no back end needs installing all the same. */
function describe(folder: string, texts: Map<string, string>, isImportedAsInstalled: boolean): LocalPackage {
  const [manifest, script, settings = ""] = packageFiles.map((name) => texts.get(posix.join(folder, name)));
  const { project, tool, "build-system": system } = readPyproject(manifest);
  const hasSetup = script !== undefined || settings.includes("[options");

  const implied = ["setuptools", ...(/scm/.test(`${script}${settings}`) ? ["setuptools-scm"] : [])];
  const fallback = hasSetup || (project && isImportedAsInstalled) ? implied : undefined;
  const requires = tool.poetry?.["package-mode"] === false ? undefined : (system?.requires ?? fallback);

  const isListed = project && !project.dynamic.some((field) => field.endsWith("dependencies"));
  return { folder, requires, dependencies: isListed ? "listed" : requires ? "computed" : "none" };
}
