import satisfies from "semver/functions/satisfies.js";
import { pinnedVersion } from "../version.ts";
import type { Pyproject } from "./pyproject.ts";

// In order of preference. The first is the image's default.
const pythonVersions = ["3.13", "3.12", "3.11", "3.10", "3.14", "3.9", "3.8"];

/** The minor version that the project asks for, unless that is the default. */
export function pythonVersion(pyproject: Pyproject, texts: Map<string, string>): string | undefined {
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
