import { Args } from "@oclif/core";
import { terminalAttendant } from "../../cli/attendant.ts";
import { TrustCommand } from "../../cli/trust-command.ts";
import { buildImages } from "../../controller/upkeep/build-images.ts";
import { openWorkplace } from "../../controller/workplace.ts";
import { languageIds } from "../../languages/profiles.ts";

export default class ImagesBuild extends TrustCommand {
  static override summary = "Build the hub's and the languages' images now, and not on first use.";
  static override examples = ["trust images build", "trust images build python"];
  static override strict = false;
  static override args = {
    languages: Args.string({
      description: `Any of ${languageIds.join(", ")}. By default, all.`,
      ignoreStdin: true,
    }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(ImagesBuild);
    const images = await buildImages(await openWorkplace(terminalAttendant(flags)), argv.map(String));
    this.print({ images }, () => images.join("\n"));
  }
}
