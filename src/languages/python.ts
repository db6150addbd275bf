import { stringify } from "smol-toml";
import type { Check, LanguageProfile, TestRunner } from "./profile.ts";
import { pythonToolchain } from "./python/toolchain.ts";
import { readJunit } from "./reports/junit.ts";
import type { Finding, TestReport } from "./reports/results.ts";
import { readSarif } from "./reports/sarif.ts";

const pytest: TestRunner = {
  name: "pytest",
  packages: ["pytest"],
  script: `pytest -q --tb=short -p no:cacheprovider --continue-on-collection-errors --rootdir=. \\
  -o junit_family=xunit1 --junitxml="$REPORT"`,
  byHand: "pytest -q",
  read: readPytestReport,
};

const ruff: Check<Finding[]> = {
  name: "ruff",
  script:
    '/opt/tools/bin/ruff check --isolated --no-cache --select=E4,E7,E9,F --output-format=sarif . >"$REPORT"',
  byHand: "ruff check --select=E4,E7,E9,F .",
  read: (report) => readSarif(report, "invalid-syntax"),
};

const testFiles = ["**/test_*.py", "**/*_test.py"];

export const python: LanguageProfile = {
  id: "python",
  name: "Python",
  toolchain: pythonToolchain,
  extensions: [".py"],
  markers: ["pyproject.toml", "requirements.txt", "setup.py", "setup.cfg"],
  tests: [...testFiles, "**/{test,tests}/**"],
  testFiles,
  testSetup: ["conftest.py"],
  runners: [pytest],
  checks: [ruff],
  scaffold: ({ name, description }) => ({
    files: {
      "pyproject.toml": stringify({
        project: { name, version: "0.1.0", description, "requires-python": ">=3.11", dependencies: [] },
        "build-system": { requires: ["setuptools>=77"], "build-backend": "setuptools.build_meta" },
        tool: { pytest: { ini_options: { pythonpath: ["src"], testpaths: ["tests"] } } },
      }).replace(/\n*$/, "\n"),
      // An empty lock file makes uv the project's manager, and adding the first package fills it.
      "uv.lock": 'version = 1\nrequires-python = ">=3.11"\n',
      ".gitignore": ".venv/\n__pycache__/\n*.egg-info/\n.pytest_cache/\n.ruff_cache/\n.env\n",
    },
    packages: [],
  }),
  firstCommand: "uv run pytest",
  layout:
    "In a new project, source goes in one package under src/, such as src/my_tool/__init__.py, for Python 3.11 and later. It is installed in editable form, so a subprocess can import it, and its console scripts are on the PATH from the next container on.",
  testHints: `Tests go in tests/, in files named like test_store.py, for pytest.
Put each test's criteria in its name, as in test_ac2_rejects_an_empty_name or test_ac2_ac5_…. Each case of a \
parametrised test counts as a test.
Call the code under test inside a test or a fixture, never at the top of a file: an exception there keeps the tests \
from running at all.`,
};

function readPytestReport(text: string): TestReport {
  const report: TestReport = { tests: [], errors: [] };

  for (const { name, className, file = "", outcome, message } of readJunit(text)) {
    // pytest lists a file that it could not collect, and its own crashes, as cases that belong to no module.
    if (className === "" || className === "pytest") {
      if (outcome === "error") report.errors.push({ file, message: message ?? "" });
      continue;
    }

    const module = file.replace(/\.py$/, "").replaceAll("/", ".");
    const owner = className.startsWith(module) ? className.slice(module.length + 1) : className;
    const lacksFixture = /^E +fixture '.*' not found/m.test(message ?? "");
    report.tests.push({
      file,
      name: owner ? `${owner}::${name}` : name,
      outcome: outcome !== "error" ? outcome : lacksFixture ? "broken" : "failed",
      message,
    });
  }
  return report;
}
