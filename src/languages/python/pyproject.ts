import { parse, stringify } from "smol-toml";
import * as z from "zod";

const table = z.record(z.string(), z.unknown()).catch({});

const schema = z.object({
  project: z
    .object({
      "requires-python": z.string().optional(),
      "optional-dependencies": table,
      dynamic: z.array(z.string()).catch([]),
    })
    .optional()
    .catch(undefined),
  "dependency-groups": table,
  "build-system": z
    .object({ requires: z.array(z.string()) })
    .optional()
    .catch(undefined),
  tool: z
    .object({
      poetry: z
        .object({ dependencies: table, group: table, extras: table, "package-mode": z.boolean().optional() })
        .optional(),
      uv: z
        .object({ sources: table, workspace: z.object({ members: z.array(z.string()) }).optional() })
        .optional(),
    })
    .catch({}),
});

export type Pyproject = z.infer<typeof schema>;

/** A file that does not parse reads as empty, and the package manager then says what is wrong with it. */
export function readPyproject(text = ""): Pyproject {
  try {
    return schema.parse(parse(text));
  } catch {
    return schema.parse({});
  }
}

const freeFields = ["description", "version", "readme", "license", "keywords", "classifiers", "scripts"];

export function lockedPyprojectFields(text: string): unknown {
  const { project = {}, ...tables } = parse(text);
  const locked = Object.entries(project).filter(([name]) => !freeFields.includes(name));
  return structuredClone({ ...tables, project: Object.fromEntries(locked) });
}

const irrelevantKeys = { project: ["description", "scripts"], tool: ["pytest", "ruff", "mypy", "coverage"] };

/** A manifest for a fetch. */
export function reducedPyproject(text = ""): string {
  try {
    const tables = parse(text);
    for (const [name, keys] of Object.entries(irrelevantKeys)) {
      for (const key of keys) Reflect.deleteProperty(Object(tables[name]), key);
    }
    return stringify(tables);
  } catch {
    return text;
  }
}
