import { UsageError } from "../../host/errors.ts";
import { languageIds, profileOf } from "../../languages/profiles.ts";
import { openLauncher, type Workplace } from "../workplace.ts";

/** Builds the hub's image and those of the languages, or of all of them, and returns their names. */
export async function buildImages(workplace: Workplace, languages: string[]): Promise<string[]> {
  const ids = languages.length > 0 ? languages.map((name) => name.toLowerCase()) : languageIds;
  const unknown = ids.find((id) => !languageIds.includes(id));
  if (unknown)
    throw new UsageError(`There is no language named ${unknown}.`, `Choose from ${languageIds.join(", ")}.`);

  const launcher = await openLauncher(workplace);
  try {
    const toolchains = [...new Set(ids.map((id) => profileOf(id).toolchain.image))];
    return await Promise.all([
      launcher.ensureHubImage(),
      ...toolchains.map((toolchain) => launcher.ensureImage({ toolchain })),
    ]);
  } finally {
    await launcher.close();
  }
}
