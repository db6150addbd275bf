import type { Finding, TestReport } from "./reports/results.ts";

/** A snapshot as a profile sees it. Profiles only parse what they read. */
export interface ProjectView {
  paths: string[];
  /** The text of those of the paths that exist. */
  texts(paths: string[]): Promise<Map<string, string>>;
}

/** How a project's dependencies are installed. The steps are shell scripts, run in the workspace. */
export interface DependencyPlan {
  manager: string;
  /** The language version that the project asks for, when the default does not suit it. */
  version?: string;
  /** Manifests, lock files and the files that they name: all that a fetch sees, and its cache key. */
  files: string[];
  /** Some of those files less what has no bearing on dependencies, so that editing that fetches nothing. */
  reduced: Map<string, string>;
  /** Installs the package manager, if the image lacks it. It runs before `probe`, `fetch` and `add`. */
  tool: string;
  /** Fetches one known package in an empty workspace, to learn the registry's hosts. */
  probe: string;
  /**
   * For dependencies that only the project's own code can list. `script` has the snapshot, what `fetch`
   * brought and no network. It writes `file`, which the main fetch then gets.
   */
  inspect?: { fetch: string; script: string; file: string };
  /** With the network, and without running scripts where the manager allows that. */
  fetch?: string;
  /** Runs the dependencies' install scripts, without the network. */
  compile?: string;
  /** Each runs in every sandbox, with the snapshot and without the network. */
  build: string[];
  /** Add the packages in "$@" to the manifest and the lock file. */
  add: { runtime: string; development: string };
  env: Record<string, string>;
  path: string[];
}

export interface Mirror {
  url: string;
  username?: string;
  token?: string;
}

/** What related languages share: an image and its package managers. */
export interface Toolchain {
  /** A folder under images/. */
  image: string;
  registry: "npm" | "pypi";
  /** What installs and test runs leave in the workspace, as .gitignore patterns. */
  ignore: string[];
  packageName: RegExp;
  /** Whether a fetch brings the test runner to a project that does not list it. */
  providesRunner: boolean;
  dependencies(project: ProjectView): Promise<DependencyPlan>;
  /** Variables, and files under /tmp, that point the package managers at the user's mirror. */
  useMirror(mirror: Mirror): { env: Record<string, string>; files: Record<string, string> };
  /** Lock files, and whatever configures the package manager, the linter or the test runner, as patterns. */
  configuration: string[];
  manifest: string;
  /** The other files that adding a package may write. */
  dependencyLists: string[];
  /** The parts of the manifest that only trust may change. Throws when the text does not parse. */
  lockedFields(text: string): unknown;
}

/** A tool that leaves a report in a file, and the reader of that report. */
export interface Check<Result> {
  name: string;
  /** A shell script that writes to "$REPORT". */
  script: string;
  /** How a person or an agent runs the same tool. */
  byHand: string;
  /** Throws when the report is not whole. */
  read(report: string): Result;
}

export interface TestRunner extends Check<TestReport> {
  packages: string[];
  /** A new project's own test command, where that is not `byHand`. */
  command?: string;
}

export interface NewProject {
  name: string;
  description: string;
  runner: TestRunner;
}

export interface LanguageProfile {
  id: string;
  name: string;
  toolchain: Toolchain;
  extensions: string[];
  /** Files at the project's root that mark it as this language. */
  markers: string[];
  /** Tests and their supporting files, as patterns. */
  tests: string[];
  /** Of those, the files that the runner collects. */
  testFiles: string[];
  /** Names of set-up files that a test writer may add beside its tests, though they count as configuration. */
  testSetup: string[];
  /** Finds, in the manifest, a test runner whose results trust cannot read. */
  otherRunner?: RegExp;
  /** The first is the default. */
  runners: [TestRunner, ...TestRunner[]];
  checks: Check<Finding[]>[];
  /** The files that a new project starts with, and the development packages that it needs. */
  scaffold(project: NewProject): { files: Record<string, string>; packages: string[] };
  /** How the user installs and tests a new project. */
  firstCommand: string;
  /** What the agents are told about where source goes, and about writing tests. */
  layout: string;
  testHints: string;
}
