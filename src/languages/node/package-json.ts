import * as z from "zod";

const texts = z.record(z.string(), z.string()).catch({});

const schema = z.looseObject({
  packageManager: z.string().optional().catch(undefined),
  name: z.string().optional().catch(undefined),
  bin: z
    .union([
      z.string().transform((path) => [path]),
      z.record(z.string(), z.string()).transform(Object.values),
    ])
    .catch([]),
  dependencies: texts,
  devDependencies: texts,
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

export function dependenciesOf({ dependencies, devDependencies }: PackageJson): Record<string, string> {
  return { ...dependencies, ...devDependencies };
}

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

const irrelevantFields = [
  "scripts",
  "description",
  "keywords",
  "files",
  "main",
  "module",
  "types",
  "exports",
  "jest",
];

/** A manifest for a fetch. The project's own scripts are left out too: they need its source, and wait for the build. */
export function reducedPackageJson(text = ""): string {
  try {
    const fields = Object.entries(JSON.parse(text)).filter(([name]) => !irrelevantFields.includes(name));
    return JSON.stringify(Object.fromEntries(fields), null, 2);
  } catch {
    return text;
  }
}

export function packagesWithInstallScripts(lock: string): string[] {
  const entry = z.object({ hasInstallScript: z.boolean().optional(), os: z.array(z.string()).optional() });
  const packages = z.record(z.string(), entry.catch({})).catch({}).parse(readPackageJson(lock).packages);

  const names = Object.entries(packages)
    .filter(
      ([path, { hasInstallScript, os }]) =>
        path.includes("node_modules/") && hasInstallScript && os?.[0] !== "darwin",
    )
    .map(([path]) => path.split("node_modules/").at(-1) ?? "");
  return [...new Set(names)];
}
