import * as z from "zod";

const texts = z.record(z.string(), z.string()).catch({});

const schema = z.looseObject({
  packageManager: z.string().optional().catch(undefined),
  engines: texts,
  volta: texts,
  scripts: texts,
  workspaces: z
    .union([
      z.array(z.string()),
      z.object({ packages: z.array(z.string()) }).transform(({ packages }) => packages),
    ])
    .catch([]),
});

export type PackageJson = z.infer<typeof schema>;

/** The scripts that a package manager runs by itself on install, in its order. */
export const installScripts = ["preinstall", "install", "postinstall", "prepare"];

/** A manifest that does not parse reads as empty, and the package manager then says what is wrong with it. */
export function readPackageJson(text = "{}"): PackageJson {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return schema.parse({});
  }
}

const freeFields = [
  ...["description", "version", "license", "keywords", "files"],
  ...["main", "module", "types", "bin", "exports"],
];

const lockedScript = /^(pre|post)?(test|install|prepare|prepublish|pack|lint|dependencies)/;

export function lockedPackageFields(text: string): unknown {
  const { scripts = {}, ...fields } = z
    .looseObject({ scripts: z.looseObject({}).optional() })
    .parse(JSON.parse(text));

  return {
    ...Object.fromEntries(Object.entries(fields).filter(([name]) => !freeFields.includes(name))),
    scripts: Object.fromEntries(Object.entries(scripts).filter(([name]) => lockedScript.test(name))),
  };
}
