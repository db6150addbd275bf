import intersects from "semver/ranges/intersects.js";
import validRange from "semver/ranges/valid.js";
import { pinnedVersion } from "../version.ts";
import type { PackageJson } from "./package-json.ts";

export const versionFiles = [".nvmrc", ".node-version"];

// In order of preference. The first is the image's default.
const nodeMajors = ["24", "22", "20", "26", "18", "16"];
const longTermNames: Record<string, string> = { gallium: "16", hydrogen: "18", iron: "20", jod: "22" };

/** The major version that the project asks for, unless that is the default. */
export function nodeVersion(root: PackageJson, texts: Map<string, string>): string | undefined {
  const pinned = pinnedVersion(texts, versionFiles, "node(?:js)?") ?? root.volta.node ?? "";
  const range = validRange(root.engines.node) ?? "*";

  const major =
    /^v?(\d+)/.exec(pinned)?.[1] ??
    longTermNames[pinned.toLowerCase().replace("lts/", "")] ??
    nodeMajors.find((candidate) => intersects(range, `${candidate}.x`));
  return major === nodeMajors[0] ? undefined : major;
}
