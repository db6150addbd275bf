import type { DependencyPlan } from "../profile.ts";
import { shellWords } from "../shell.ts";
import type { Pyproject } from "./pyproject.ts";

/** uv does every install, since it is fast and follows the user's mirror. */
export type PythonManager = Pick<DependencyPlan, "manager" | "add"> & { tool?: string; install: string };

/** The extras, groups and requirements files that tests need go by these names. */
export const developmentNames = ["dev", "develop", "development", "test", "tests", "testing"];

const installLocked = "uv pip install -r /tmp/locked.txt";

function developmentKeys(table: Record<string, unknown> = {}): string[] {
  return Object.keys(table).filter((name) => developmentNames.includes(name.toLowerCase()));
}

function flags(flag: string, values: string[]): string {
  return shellWords(...values.flatMap((value) => [flag, value]));
}

function extrasOf({ project }: Pyproject): string {
  return flags("--extra", developmentKeys(project?.["optional-dependencies"]));
}

function groupsOf(pyproject: Pyproject): string {
  return flags("--group", developmentKeys(pyproject["dependency-groups"]));
}

export function uv(pyproject: Pyproject): PythonManager {
  const selection = `--frozen --all-packages ${extrasOf(pyproject)} ${groupsOf(pyproject)}`;
  return {
    manager: "uv",
    // uv.lock names the files' addresses, so behind a mirror only its versions and hashes are used.
    install: `if [ -z "$UV_DEFAULT_INDEX" ]; then uv sync ${selection} --no-install-local --inexact
else uv export ${selection} --no-emit-local --quiet -o /tmp/locked.txt; ${installLocked}; fi`,
    add: { runtime: 'uv add --no-sync "$@"', development: 'uv add --no-sync --dev "$@"' },
  };
}

export function poetry(pyproject: Pyproject, isLocked: boolean): PythonManager {
  const { group, extras } = pyproject.tool.poetry ?? {};
  const withGroups = flags("--with", developmentKeys({ ...group, ...pyproject["dependency-groups"] }));
  const withExtras = flags(
    "--extras",
    developmentKeys({ ...extras, ...pyproject.project?.["optional-dependencies"] }),
  );

  return {
    manager: "poetry",
    tool: `uv venv --quiet --no-project /tmp/poetry
uv pip install --quiet --no-config --python /tmp/poetry poetry poetry-plugin-export
PATH="$PATH:/tmp/poetry/bin"`,
    // Local folders are installed when the project is built.
    install: `${isLocked ? "" : "poetry lock"}
poetry export ${withGroups} ${withExtras} --without-hashes --output /tmp/locked.txt
sed -i -E '/file:\\/\\//{/\\.(whl|tar\\.gz)/!d}' /tmp/locked.txt
${installLocked}`,
    add: { runtime: 'poetry add --lock "$@"', development: 'poetry add --lock --group dev "$@"' },
  };
}

/** No lock file: requirements files, and the pyproject.toml files that list their dependencies. */
export function pip(pyproject: Pyproject, lists: string[], manifests: string[]): PythonManager {
  const extras = manifests.includes("pyproject.toml") ? extrasOf(pyproject) : "";
  const sources = `${flags("-r", [...lists, ...manifests])} ${extras} ${groupsOf(pyproject)}`.trim();
  const append = (file: string): string =>
    `[ -z "$(tail -c1 ${file})" ] || echo >>${file}; printf '%s\\n' "$@" >>${file}`;

  return {
    manager: "pip",
    install: sources && `uv pip install ${sources}`,
    add: pyproject.project
      ? { runtime: 'uv add --frozen "$@"', development: 'uv add --frozen --dev "$@"' }
      : { runtime: append("requirements.txt"), development: append("requirements-dev.txt") },
  };
}
