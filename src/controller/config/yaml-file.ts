import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { UsageError } from "../../host/errors.ts";

type Path = readonly PropertyKey[];

/** A YAML file that a user wrote. Its errors give the file, the line and what is allowed. */
export class YamlFile {
  readonly value: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  /** Under the keys in `textKeys`, values stay as typed: `3.10` and `007` are not numbers there. */
  constructor(
    private readonly name: string,
    text: string,
    textKeys: string[] = [],
  ) {
    // Text that was copied from a web page has no-break spaces where YAML wants plain ones.
    const plain = text.replace(/(?<=^|[:-])[ \u00a0]+/gm, (spaces) => " ".repeat(spaces.length));
    this.document = parseDocument(plain, { lineCounter: this.lines, prettyErrors: false, merge: true });

    const [fault] = this.document.errors;
    if (fault)
      throw new UsageError(`${this.place(fault.pos[0])}: ${fault.message}`, "Correct the YAML there.");

    this.normalise(textKeys);
    try {
      this.value = this.document.toJS() ?? {};
    } catch (cause) {
      throw new UsageError(
        `${name}: ${(cause as Error).message}`,
        "Put quotes around text that starts with *.",
      );
    }
  }

  parse<Output>(schema: z.ZodType<Output>): Output {
    const result = schema.safeParse(this.value);
    if (result.success) return result.data;

    const faults = result.error.issues.flatMap((issue) => this.describe(issue, schema));
    throw new UsageError(faults.join("\n"), "Correct the file, then try again.");
  }

  /** `file:line: key.path`, at the key or else at its nearest parent. */
  locate(path: Path): string {
    return `${this.place(this.offsetOf(path))}: ${path.join(".") || "the file"}`;
  }

  private normalise(textKeys: string[]): void {
    visit(this.document, {
      // A section whose lines are all commented out means the defaults, and an unknown key is still seen.
      Pair: (_key, { value }) => {
        if (isScalar(value) && value.value === null) value.value = undefined;
      },
      Scalar: (_key, scalar, parents) => {
        const isText = parents.some((parent) => "key" in parent && textKeys.includes(String(parent.key)));
        if (isText && scalar.source !== undefined) scalar.value = scalar.source;
      },
    });
  }

  private describe(issue: z.core.$ZodIssue, schema: z.ZodType): string[] {
    if (issue.code !== "unrecognized_keys") return [`${this.locate(issue.path)}: ${issue.message}`];

    const allowed = keysAt(schema, issue.path).join(", ");
    return issue.keys.map(
      (key) => `${this.locate([...issue.path, key])}: unknown key; allowed here: ${allowed}`,
    );
  }

  private offsetOf(path: Path): number {
    if (path.length === 0) return 0;

    const parent = this.document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find((pair) => String(pair.key) === path.at(-1))?.key
      : this.document.getIn(path, true);
    return (isNode(node) ? node.range?.[0] : undefined) ?? this.offsetOf(path.slice(0, -1));
  }

  private place(offset: number): string {
    return `${this.name}:${this.lines.linePos(offset).line}`;
  }
}

function keysAt(schema: z.core.$ZodType | undefined, path: Path): string[] {
  const definition = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  if (!definition) return [];
  if ("innerType" in definition) return keysAt(definition.innerType, path);
  if ("out" in definition) return keysAt(definition.out, path);
  if ("element" in definition) return keysAt(definition.element, path.slice(1));
  if ("valueType" in definition) return keysAt(definition.valueType, path.slice(1));
  if (!("shape" in definition)) return [];

  const [key, ...rest] = path;
  return key === undefined ? Object.keys(definition.shape) : keysAt(definition.shape[String(key)], rest);
}
