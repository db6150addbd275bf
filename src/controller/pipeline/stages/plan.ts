import { UsageError } from "../../../host/errors.ts";
import { counted } from "../../../host/units.ts";
import type { LanguageProfile } from "../../../languages/profile.ts";
import { detectLanguages, profileOf, profiles } from "../../../languages/profiles.ts";
import { humanLanguage, sections, systemPrompt } from "../../agent/prompts.ts";
import { readingTools } from "../../agent/tools/by-role.ts";
import { defineTool, misuse, type Tool } from "../../agent/tools/tool.ts";
import { parseSpec, renderSpec } from "../../spec/document.ts";
import { planSchema } from "../../spec/plan.ts";
import { saveSpec, specPath } from "../../spec/spec-files.ts";
import { briefingFiles, contents, listing } from "../briefing.ts";
import { describeEnd, engage } from "../engage.ts";
import { nothing } from "../ownership.ts";
import type { Outcome, StageContext } from "../stage.ts";
import type { State } from "../state.ts";

export async function plan(context: StageContext, state: State): Promise<Outcome> {
  const { job, store, settings, journal } = context;
  const paths = [...(await store.entries(state.base)).keys()];
  const languages = allowedLanguages(settings.language.language, paths);
  const files = await listing(store, state.base);

  const { end, handedIn } = await engage(context, {
    role: "planner",
    system: systemPrompt("planner", {
      language: describeLanguages(languages),
      conversation_language: humanLanguage(settings.language.conversation_language),
    }),
    task: sections({
      request: job.request,
      project: files
        ? "This project exists already. Explore it with your tools before you plan, and follow its conventions. The trust_ tools answer from a graph of its code."
        : "The folder is empty, so this is a new project.",
      files,
      contents: await contents(store, state.base, briefingFiles(languages), settings.pipeline.context_tokens),
    }),
    tools: [...(files ? readingTools : []), submitPlan(job.request, languages)],
    snapshot: state.base,
    owns: nothing,
    review: async () => "No plan has been accepted yet. Call submit_plan.",
  });
  if (handedIn === undefined)
    return { state, failure: `No plan was accepted. ${describeEnd("planner", end)}` };

  const { result: id } = await journal.step("plan/saved", async () => ({
    result: await saveSpec(store.project, handedIn),
  }));
  const spec = { ...parseSpec(specPath(id), handedIn), id };
  const size = `${spec.criteria.length} criteria, ${counted(spec.modules.length, "module")}`;

  return {
    next: job.planOnly ? "end" : "setup",
    state: { ...state, spec },
    note: `${id}: ${spec.title} (${profileOf(spec.language).name}, ${size})`,
  };
}

function submitPlan(request: string, languages: LanguageProfile[]): Tool {
  return defineTool({
    name: "submit_plan",
    description: "Hands in the plan. If it is refused, you are told why, and can submit it again.",
    input: planSchema,

    async run(submitted) {
      const ids = languages.map(({ id }) => id);
      if (!ids.includes(submitted.language)) return misuse(`The language must be ${ids.join(" or ")}.`);

      // The user will edit this text and trust will read it back, so it must read back now.
      const text = renderSpec(submitted, request);
      try {
        parseSpec("the plan as Markdown", text);
      } catch (error) {
        if (error instanceof UsageError) return misuse(error.message);
        throw error;
      }
      return { output: text, finishes: true };
    },
  });
}

function allowedLanguages(setting: string, paths: string[]): LanguageProfile[] {
  if (setting !== "auto") return [profileOf(setting)];

  const [main] = detectLanguages(paths);
  return main ? [main] : profiles;
}

function describeLanguages(languages: LanguageProfile[]): string {
  const layouts = languages.map(({ id, layout }) => `- ${id}: ${layout}`).join("\n");
  const choice =
    languages.length > 1
      ? "Use the language that the request names, or else the one that suits it best."
      : "Use this language.";
  return `${choice}\n\n${layouts}`;
}
