import type { DependencyPlan } from "../profile.ts";
import { shellWords } from "../shell.ts";
import type { Pyproject } from "./pyproject.ts";

export type PythonManager = Pick<DependencyPlan, "manager" | "add"> & { tool?: string; install: string };

/** The extras, groups and requirements files that tests need go by these names. */
export const developmentName = /^(dev|develop|development|tests?|testing)$/i;

// uv does every install, since it is fast and follows the user's mirror. Wheels are tried first, because
// reading a source distribution runs its code.
function wheelsFirst(command: string): string {
  return `${command} --no-build 2>/dev/null || ${command}`;
}

function installFrom(file: string): string {
  return wheelsFirst(`uv pip install -r ${file}`);
}

function named(flag: string, table: Record<string, unknown> = {}): string[] {
  return Object.keys(table).flatMap((name) => (developmentName.test(name) ? [flag, name] : []));
}

function extrasAndGroups(pyproject: Pyproject): string[] {
  const extras = named("--extra", pyproject.project?.["optional-dependencies"]);
  return [...extras, ...named("--group", pyproject["dependency-groups"])];
}

export function uv(pyproject: Pyproject): PythonManager {
  const selection = `--frozen --all-packages ${shellWords(...extrasAndGroups(pyproject))}`;
  return {
    manager: "uv",
    // uv.lock names the files' addresses, so behind a mirror only its versions and hashes are used.
    install: `if [ -z "$UV_DEFAULT_INDEX" ]; then uv sync ${selection} --no-install-local --inexact
else uv export ${selection} --no-emit-local --quiet -o /tmp/locked.txt; ${installFrom("/tmp/locked.txt")}; fi`,
    add: { runtime: 'uv add --no-sync "$@"', development: 'uv add --no-sync --dev "$@"' },
  };
}

export function poetry(pyproject: Pyproject, isLocked: boolean): PythonManager {
  const { group, extras } = pyproject.tool.poetry ?? {};
  const selection = [
    ...named("--with", { ...group, ...pyproject["dependency-groups"] }),
    ...named("--extras", { ...extras, ...pyproject.project?.["optional-dependencies"] }),
  ];
  return {
    manager: "poetry",
    tool: `uv venv --quiet --no-project /tmp/poetry
uv pip install --quiet --no-config --python /tmp/poetry poetry poetry-plugin-export
PATH="$PATH:/tmp/poetry/bin"`,
    install: `${isLocked ? "" : "poetry lock"}
poetry export ${shellWords(...selection)} --without-hashes --output /tmp/locked.txt
sed -i '/file:\\/\\//d' /tmp/locked.txt
${installFrom("/tmp/locked.txt")}`,
    add: { runtime: 'poetry add --lock "$@"', development: 'poetry add --lock --group dev "$@"' },
  };
}

/** No lock file: requirements files, and whichever of pyproject.toml and setup.py declares dependencies. */
export function pip(
  pyproject: Pyproject,
  requirements: string[],
  setupFile: string | undefined,
): PythonManager {
  const declared = pyproject.project ? ["-r", "pyproject.toml", ...extrasAndGroups(pyproject)] : [];
  const fromSetup = setupFile && !pyproject.project ? ["-r", setupFile] : [];
  const sources = shellWords(...declared, ...fromSetup);

  // A line such as `-e .` names the project itself, which is installed when it is built.
  const withoutProject = `sed -i -E '/^(-e|--editable)? *\\.(\\[.*\\])?[[:space:]]*$/d' ${shellWords(...requirements)}`;
  const files = shellWords(...requirements.flatMap((path) => ["-r", path]));
  const append = (file: string): string =>
    `[ -z "$(tail -c1 ${file})" ] || echo >>${file}; printf '%s\\n' "$@" >>${file}`;

  return {
    manager: "pip",
    install: [
      files && withoutProject,
      (sources || files) && wheelsFirst(`uv pip install ${sources} ${files}`),
    ].join("\n"),
    add: pyproject.project
      ? { runtime: 'uv add --frozen "$@"', development: 'uv add --frozen --dev "$@"' }
      : { runtime: append("requirements.txt"), development: append("requirements-dev.txt") },
  };
}
