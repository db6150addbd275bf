import type { Extraction, Site, SiteKind } from "../facts.ts";
import { type CallTerm, emptyMembers, type Ref, refs, type Term } from "../terms.ts";
import { Lines } from "./lines.ts";
import { Scope, type ScopeKind } from "./scope.ts";
import { type Declared, type Span, SymbolList, type SymbolSpec } from "./symbol-list.ts";
import { TermList } from "./term-list.ts";

const longestLead = 80;

/** What every language's reader writes to: scopes, symbols, terms and sites. */
export class FactsBuilder extends TermList {
  readonly symbols: SymbolList;
  readonly lines: Lines;
  readonly fileScope = new Scope("hoisted", undefined);
  scope: Scope = this.fileScope;
  /** The symbol whose text is being read. */
  owner: Declared;
  package: string | undefined;
  /** What the function being read returns, wherever it does. */
  returns: Ref[] = [];

  private problem: string | undefined;
  private readonly declared = new Map<Ref, Declared>();
  private readonly sites: Site[] = [];
  private readonly shared = emptyMembers();
  private readonly unbound: { name: string; ref: Ref; scope: Scope }[] = [];
  private readonly mentioned = new Set<number>();
  private readonly postponed: (() => void)[] = [];

  constructor(
    readonly path: string,
    readonly source: string,
  ) {
    super();
    this.lines = new Lines(source);
    this.symbols = new SymbolList(path, source, this.lines);
    this.owner = this.symbols.module;
  }

  /** What a name means at the place being read. */
  name(name: string): Ref {
    const known = this.scope.settled(name) ?? this.scope.pending.get(name);
    if (known !== undefined) return known;

    const ref = this.reserve();
    this.scope.pending.set(name, ref);
    this.unbound.push({ name, ref, scope: this.scope });
    return ref;
  }

  bind(name: string, declaration: Ref): Ref {
    this.scope.names.set(name, declaration);
    return declaration;
  }

  /** Offers a declaration to files that do not import this one. */
  share(key: string, declaration: Ref): void {
    this.shared[key] ??= this.add({ kind: "union", items: [] });
    this.sharedAs(key).push(declaration);
  }

  sharedAs(key: string): Ref[] {
    const term = this.terms[this.shared[key] ?? refs.unknown];
    return term?.kind === "union" ? term.items : [];
  }

  symbol(spec: SymbolSpec): Declared {
    return this.symbols.add(spec, this.owner);
  }

  declaration(symbol: Declared, value: Ref, isAlias = false): Ref {
    const ref = this.add({
      kind: "declaration",
      value,
      symbol: symbol.fact.key,
      alias: isAlias || undefined,
    });
    this.declared.set(ref, symbol);
    return ref;
  }

  symbolOf(declaration: Ref): Declared | undefined {
    return this.declared.get(declaration);
  }

  /** The term of a declaration's value. */
  termOf(declaration: Ref | undefined): Term | undefined {
    const term = this.terms[declaration ?? refs.unknown];
    return term?.kind === "declaration" ? this.terms[term.value] : undefined;
  }

  /** Adds a symbol, reads its value with the symbol as the owner, and gives its declaration. */
  declare(spec: SymbolSpec, readValue: () => Ref): Ref {
    const symbol = this.symbol(spec);
    return this.declaration(symbol, this.inside(symbol, readValue));
  }

  inside<T>(symbol: Declared, read: () => T): T {
    const outer = this.owner;
    this.owner = symbol;
    const result = read();
    this.owner = outer;
    return result;
  }

  scoped<T>(kind: ScopeKind, read: () => T): T {
    return this.within(new Scope(kind, this.scope), read);
  }

  within<T>(scope: Scope, read: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = read();
    this.scope = outer;
    return result;
  }

  /** Reads a function's body, and gives what it returns. */
  returnsOf(readBody: () => void): Ref[] {
    const outer = this.returns;
    const found: Ref[] = [];
    this.returns = found;
    readBody();
    this.returns = outer;
    return found;
  }

  /** Runs `step` in the present scope once every declaration has been read. */
  later(step: () => void): void {
    const { scope } = this;
    this.postponed.push(() => this.within(scope, step));
  }

  /** Records a site whose name starts at `at`. Its evidence is the span, less what is far before the name. */
  site(kind: SiteKind, term: Ref, span: Span, at: number = span.start): void {
    const line = this.lines.lineAt(at);
    const lineStart = this.lines.startOf(line);
    const start = Math.max(span.start, lineStart, at - longestLead);
    const column = at - lineStart + 1;
    this.sites.push({ kind, term, from: this.owner.position, line, column, start, end: span.end });
  }

  /** Records a call at a place reserved for it, so that its arguments can refer to it. */
  call(ref: Ref, term: CallTerm, span: Span, at: number): Ref {
    this.site("calls", this.fill(ref, term), span, at);
    return ref;
  }

  /** Records that a method overrides the `inherited` member, if that turns out to exist. */
  overrides(method: Ref, inherited: Ref, name: Span): void {
    const symbol = this.symbolOf(method);
    if (symbol) this.inside(symbol, () => this.site("overrides", inherited, name));
  }

  syntaxError(offset: number | undefined): void {
    if (offset !== undefined) this.problem = `syntax error at line ${this.lines.lineAt(offset)}`;
  }

  /** Records the owner's first use of a name or member other than by calling it. */
  mention(ref: Ref, span: Span): Ref {
    const term = this.terms[ref];
    if (term?.kind === "declaration" && term.symbol === undefined && !term.alias) return ref;

    const key = ref * 2 ** 24 + this.owner.position;
    if (!this.mentioned.has(key)) this.site("references", ref, span);
    this.mentioned.add(key);
    return ref;
  }

  /** `otherwise` gives the last thing that a name which no scope binds could mean. */
  finish(otherwise?: (name: string) => Ref | undefined): Extraction {
    for (const step of this.postponed) step();
    this.bindNames(otherwise);

    const { terms, shared } = this;
    const symbols = this.symbols.facts;
    const sites = this.sites.filter((site) => site.kind !== "references" || this.mayBeSymbol(site.term));
    const symbolKeys = symbols.map((symbol) => symbol.key);
    const specifiers = [...this.modules.keys()];
    const facts = { terms, sites, symbolKeys, specifiers, shared, package: this.package };
    return { symbols, facts, problem: this.problem };
  }

  private bindNames(otherwise?: (name: string) => Ref | undefined): void {
    const globals = new Map<string, Ref>();

    for (const { name, ref, scope } of this.unbound) {
      const key = `${scope.namespace} ${name}`;
      const value = scope.final(name) ?? globals.get(key);

      if (value !== undefined) this.fill(ref, { kind: "declaration", value, alias: true });
      else {
        this.fill(ref, { kind: "global", name, within: scope.namespace, otherwise: otherwise?.(name) });
        globals.set(key, ref);
      }
    }
  }

  private mayBeSymbol(ref: Ref): boolean {
    const term = this.terms[ref];
    const named = term?.kind === "declaration" && term.alias && !term.symbol ? this.terms[term.value] : term;

    if (named?.kind === "declaration") return named.symbol !== undefined || named.alias === true;
    return ref !== refs.unknown && named?.kind !== "typeParameter";
  }
}
