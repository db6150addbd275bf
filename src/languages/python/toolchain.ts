import type { Mirror, Toolchain } from "../profile.ts";
import { pythonDependencies, settingsFiles } from "./dependencies.ts";
import { lockedPyprojectFields } from "./pyproject.ts";

export const pythonToolchain: Toolchain = {
  image: "python",
  registry: "pypi",
  ignore: [
    "__pycache__/",
    "*.pyc",
    "*.egg-info/",
    ".venv/",
    ".pytest_cache/",
    ".ruff_cache/",
    ".mypy_cache/",
    ".coverage",
  ],
  packageName: /^[a-z0-9][\w.-]*(?<!\.whl|\.gz|\.zip)(\[[\w,-]+\])? ?([<>=!~]=?[\w.*,<>=!~ ]+)?$/i,
  providesRunner: true,
  dependencies: pythonDependencies,
  useMirror,
  configuration: [
    ...[
      ...settingsFiles,
      "setup.py",
      "setup.cfg",
      "*requirements*.txt",
      "requirements",
      ".python-version",
      ".tool-versions",
    ],
    ...["conftest.py", "?(.)pytest.{ini,toml}", "tox.ini", "?(.)ruff.toml"],
    // What Python would load before pytest, or in its place.
    ...[
      "{site,user}customize{,.py}",
      "*.pth",
      "*.pyc",
      "*.{egg,dist}-info",
      "?(_)pytest{,.py}",
      "pluggy{,.py}",
    ],
  ],
  manifest: "pyproject.toml",
  dependencyLists: ["uv.lock", "poetry.lock", "requirements.txt", "requirements-dev.txt"],
  lockedFields: lockedPyprojectFields,
};

function useMirror({ url, username = "__token__", token }: Mirror): ReturnType<Toolchain["useMirror"]> {
  if (!token) return { env: { UV_DEFAULT_INDEX: url }, files: {} };

  const netrc = `machine ${new URL(url).hostname} login ${username} password ${token}\n`;
  return { env: { UV_DEFAULT_INDEX: url, NETRC: "/tmp/netrc" }, files: { "/tmp/netrc": netrc } };
}
