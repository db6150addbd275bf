import { moduleKey, type SymbolFact, type SymbolKind } from "../facts.ts";
import { isTestPath } from "../test-paths.ts";
import type { Lines } from "./lines.ts";

export interface Span {
  start: number;
  end: number;
}

export interface SymbolSpec {
  name: string;
  kind: SymbolKind;
  span: Span;
  nameSpan: Span;
  /** Where the signature ends. */
  bodyStart?: number | undefined;
  /** The type or object that this is a member of. */
  container?: string | undefined;
  exported?: boolean;
  test?: boolean;
  /** Defaults to the comment above. */
  doc?: string | undefined;
}

export interface Declared {
  position: number;
  fact: SymbolFact;
}

const longestSignature = 240;
const longestDoc = 240;
const mostDocLines = 40;
const commentLine = /^\s*(?:\/\/[/!]?|\/\*+|\*+\/?|#(?!\[))(.*)/;
const annotationLine = /^\s*(?:@|#\[)/;

/** The symbols of one file, the first of which is the file itself. */
export class SymbolList {
  readonly facts: SymbolFact[] = [];
  readonly module: Declared;
  private readonly keyCounts = new Map<string, number>();

  constructor(
    path: string,
    private readonly text: string,
    private readonly lines: Lines,
  ) {
    this.module = this.push({
      key: moduleKey,
      name: path,
      shortName: path.slice(path.lastIndexOf("/") + 1),
      kind: "module",
      line: 1,
      column: 1,
      endLine: lines.lineAt(Math.max(text.length - 1, 0)),
      signature: "",
      doc: "",
      exported: false,
      test: isTestPath(path),
    });
  }

  add(spec: SymbolSpec, owner: Declared): Declared {
    const { span, nameSpan } = spec;
    const name = spec.container ? `${spec.container}.${spec.name}` : spec.name;
    const line = this.lines.lineAt(nameSpan.start);

    return this.push({
      key: this.uniqueKey(spec.container || owner === this.module ? name : `${owner.fact.name}/${name}`),
      name,
      shortName: spec.name,
      kind: spec.kind,
      line,
      column: nameSpan.start - this.lines.startOf(line) + 1,
      endLine: Math.max(line, this.lines.lineAt(span.end - 1)),
      signature: this.signature(spec, line),
      doc: (spec.doc ?? this.commentAbove(span.start)).slice(0, longestDoc),
      exported: spec.exported ?? false,
      test: spec.test === true || owner.fact.test,
    });
  }

  /** Stretches a symbol over a further declaration of it, such as an overload. */
  extend({ fact }: Declared, span: Span): void {
    fact.endLine = this.lines.lineAt(span.end - 1);
  }

  private push(fact: SymbolFact): Declared {
    return { fact, position: this.facts.push(fact) - 1 };
  }

  private uniqueKey(name: string): string {
    const count = (this.keyCounts.get(name) ?? 0) + 1;
    this.keyCounts.set(name, count);
    return `${name}#${count}`;
  }

  private signature({ span, bodyStart }: SymbolSpec, line: number): string {
    const start = Math.max(span.start, this.lines.startOf(line));
    const end = bodyStart ?? Math.min(span.end, this.lines.startOf(line + 1));
    const text = this.text.slice(start, Math.min(end, start + longestSignature));
    return text.replace(/\s+/g, " ").trim();
  }

  private commentAbove(offset: number): string {
    const first = this.lines.lineAt(offset);
    let doc = "";

    for (let line = first - 1; line >= Math.max(1, first - mostDocLines); line--) {
      const text = this.lines.textOf(line).slice(0, longestDoc);
      const comment = commentLine.exec(text)?.[1];
      if (comment !== undefined) doc = `${comment.replace("*/", "").trim()} ${doc}`;
      else if (!annotationLine.test(text)) break;
    }
    return doc.trim();
  }
}
