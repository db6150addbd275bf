import type { EdgeKind, Provenance } from "../edges.ts";
import { type Evidence, moduleKey, type Site } from "../facts.ts";
import { findHttp, type HttpFacts } from "../http/find.ts";
import { type CallTerm, type Ref, refs } from "../terms.ts";
import { type Codebase, Context } from "./context.ts";
import { evaluate } from "./evaluate.ts";
import {
  calleesOf,
  type Destination,
  destinationsOf,
  isSymbolOtherThanModule,
  type Target,
} from "./targets.ts";
import { type SourceFile, termAt } from "./values.ts";

export interface SymbolName {
  path: string;
  key: string;
}

export interface ResolvedEdge {
  kind: EdgeKind;
  from: SymbolName;
  to: SymbolName;
  provenance: Provenance;
  evidence: Evidence;
}

export interface UnresolvedCall {
  from: SymbolName;
  name: string;
  /** Set when the receiver came out of a dependency, so that the call most likely goes there too. */
  isForeign: boolean;
  evidence: Evidence;
}

export interface Resolution {
  edges: ResolvedEdge[];
  unresolved: UnresolvedCall[];
  http: HttpFacts | undefined;
  reads: Set<string>;
}

/** Turns a file's sites into edges. */
export function resolveFile(codebase: Codebase, file: SourceFile): Resolution {
  const context = new Context(codebase, file);
  const resolution = new FileResolution(context);

  for (const site of file.facts.sites) {
    context.startSite();
    resolution.add(site);
  }

  const { edges, unresolved } = resolution;
  return { edges, unresolved, http: findHttp(context), reads: context.reads };
}

class FileResolution {
  readonly edges: ResolvedEdge[] = [];
  readonly unresolved: UnresolvedCall[] = [];
  private readonly file: SourceFile;
  private readonly recorded = new Set<string>();
  private readonly callees = new Map<Ref, Target[]>();

  constructor(private readonly context: Context) {
    this.file = context.file;
  }

  add(site: Site): void {
    if (site.kind === "calls") {
      this.addCall(site, termAt(this.file, site.term) as CallTerm);
      return;
    }

    const found = destinationsOf(this.context, this.file, site.term);
    const targets =
      site.kind === "imports" ? this.importedFiles(found) : found.filter(isSymbolOtherThanModule);
    for (const target of targets) {
      this.addOnce(site.kind, this.holder(site), target, this.provenance(site.term, target, 1), site);
    }
  }

  private addCall(site: Site, call: CallTerm): void {
    const found = calleesOf(this.context, this.file, call.callee);
    const targets = distinct(
      found.filter(isSymbolOtherThanModule).filter(({ value }) => value !== refs.nothing),
    );
    const from = this.holder(site);
    const called: Target[] = [];

    for (const target of targets) {
      const provenance = this.provenance(call.callee, target, targets.length);
      if (this.isConversion(target)) this.addOnce("references", from, target, provenance, site);
      else {
        this.edges.push({ kind: "calls", from, to: nameOf(target), provenance, evidence: site });
        if (!target.isAmbiguous) called.push(target);
      }
    }

    this.callees.set(site.term, called);
    this.addDataFlow(site, call, called);
    if (targets.length === 0 && found.some(({ kind }) => kind !== "outside")) {
      const isForeign = found.every(({ kind }) => kind !== "unknown");
      this.unresolved.push({ from, name: this.calledName(call.callee), isForeign, evidence: site });
    }
  }

  /** In `outer(inner())`, and with a local variable between the two, inner's result flows to outer. */
  private addDataFlow(site: Site, call: CallTerm, consumers: Target[]): void {
    if (consumers.length === 0) return;

    for (const argument of [...call.args, ...Object.values(call.keywords ?? {})]) {
      for (const producer of this.callees.get(this.origin(argument)) ?? []) {
        for (const consumer of consumers)
          this.addOnce("flows_to", nameOf(producer), consumer, "argument", site);
      }
    }
  }

  private origin(argument: Ref): Ref {
    let ref = argument;

    for (let hops = 0; hops < 6; hops++) {
      const term = termAt(this.file, ref);
      if (term.kind !== "unwrap" && (term.kind !== "declaration" || term.symbol !== undefined)) break;
      ref = term.value;
    }
    return ref;
  }

  private addOnce(
    kind: EdgeKind,
    from: SymbolName,
    to: Target,
    provenance: Provenance,
    evidence: Evidence,
  ): void {
    const isSelf = from.key === to.key && from.path === to.file.path;
    const key = `${kind} ${from.path} ${from.key} ${to.file.path} ${to.key}`;
    if (isSelf || this.recorded.has(key)) return;

    this.recorded.add(key);
    this.edges.push({ kind, from, to: nameOf(to), provenance, evidence });
  }

  private holder(site: Site): SymbolName {
    const key = site.kind === "imports" ? moduleKey : (this.file.facts.symbolKeys[site.from] as string);
    return { path: this.file.path, key };
  }

  private importedFiles(found: Destination[]): Target[] {
    return found.flatMap((one) => (one.kind === "symbol" ? [{ ...one, key: moduleKey }] : []));
  }

  private provenance(ref: Ref, target: Target, targetCount: number): Provenance {
    if (target.isAmbiguous) return "ambiguous";
    if (targetCount > 1) return "alternative";

    const term = termAt(this.file, ref);
    const object = term.kind === "member" ? evaluate(this.context, this.file, term.object) : undefined;
    if (object && object.kind !== "namespace" && object.kind !== "folder") return "receiver-type";
    return target.file === this.file ? "scope" : "import";
  }

  private isConversion({ file, value }: Target): boolean {
    if (!file.dialect.language.callingTypeConverts) return false;

    const { kind } = termAt(file, value);
    return kind === "class" || kind === "typeAlias";
  }

  /** The name of a member or a global. A call of a local variable names no symbol. */
  private calledName(callee: Ref): string {
    const term = termAt(this.file, callee);
    if (term.kind === "member" || term.kind === "global") return term.name;

    const isAlias = term.kind === "declaration" && term.alias && term.value !== callee;
    return isAlias ? this.context.step("", () => this.calledName(term.value)) : "";
  }
}

function nameOf({ file, key }: Target): SymbolName {
  return { path: file.path, key };
}

function distinct(targets: Target[]): Target[] {
  return targets.filter(
    (target, at) =>
      targets.findIndex((other) => other.key === target.key && other.file === target.file) === at,
  );
}
