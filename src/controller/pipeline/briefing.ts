import type { LanguageProfile } from "../../languages/profile.ts";
import { humanLanguage, sections, systemPrompt } from "../agent/prompts.ts";
import { writingTools } from "../agent/tools/by-role.ts";
import type { Role } from "../providers/model.ts";
import { describeProblems } from "../validation/problems.ts";
import type { Snapshot, SnapshotStore } from "../workspace/snapshots.ts";
import type { Assignment } from "./engage.ts";
import { planned, type StageContext } from "./stage.ts";
import type { State } from "./state.ts";

const maxListedFiles = 300;
const maxShownCharacters = 48_000;

/** What the roles that work from a SPEC are all given. `situation` introduces the state's problems, if it has any. */
export async function briefing(
  context: StageContext,
  state: State,
  role: Role,
  situation: string,
): Promise<Omit<Assignment, "owns" | "review">> {
  const { store, settings } = context;
  const { spec, profile, runner } = planned(state);
  const { toolchain, checks } = profile;

  const system = systemPrompt(role, {
    language: profile.name,
    layout: profile.layout,
    test_hints: profile.testHints,
    code_comments: humanLanguage(settings.language.code_comments),
    test: runner.byHand,
    checks: checks.map(({ byHand }) => `\`${byHand}\``).join(" and "),
  });

  const written = (await store.diff(state.base, state.snapshot)).map(({ path }) => path);
  const isWorthShowing = (path: string): boolean =>
    profile.extensions.some((extension) => path.endsWith(extension));
  const relevant = [
    toolchain.manifest,
    ...profile.markers,
    ".gitignore",
    "AGENTS.md",
    ...spec.modules.flatMap(({ files }) => files),
    ...written.filter(isWorthShowing),
  ];

  const task = sections({
    spec: spec.text,
    files: await listing(store, state.snapshot),
    contents: await contents(store, state.snapshot, relevant, settings.pipeline.context_tokens),
    problems: state.problems.length > 0 ? `${situation}\n\n${describeProblems(state.problems)}` : undefined,
  });
  return { role, system, task, tools: writingTools(toolchain), snapshot: state.snapshot };
}

export async function listing(store: SnapshotStore, snapshot: Snapshot): Promise<string> {
  const paths = [...(await store.entries(snapshot)).keys()].filter((path) => !path.startsWith(".trust/"));
  const depth = (path: string): number => path.split("/").length;
  const shown = paths
    .toSorted((a, b) => depth(a) - depth(b))
    .slice(0, maxListedFiles)
    .sort();

  const more = paths.length - shown.length;
  return [...shown, ...(more > 0 ? [`… and ${more} more, deeper down`] : [])].join("\n");
}

/** As many of the files as fit, so that the agent need not spend turns reading them. */
export async function contents(
  store: SnapshotStore,
  snapshot: Snapshot,
  paths: string[],
  contextTokens: number,
): Promise<string> {
  let room = Math.min(maxShownCharacters, contextTokens);
  const shown: string[] = [];

  for (const [path, text] of await store.texts(snapshot, [...new Set(paths)])) {
    if (text.trim() === "" || text.length > room || text.includes("\0")) continue;

    room -= text.length;
    shown.push(`<file path=${JSON.stringify(path)}>\n${text.trimEnd()}\n</file>`);
  }
  return shown.join("\n");
}

/** The files that tell a planner most about a project. */
export function briefingFiles(languages: LanguageProfile[]): string[] {
  return ["AGENTS.md", ...languages.map(({ toolchain }) => toolchain.manifest), "README.md"];
}
