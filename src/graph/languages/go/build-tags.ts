import type { FactsBuilder } from "../../extract/facts-builder.ts";

const platformTags = new Set(
  `aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris unix wasip1 windows zos
   386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm cgo gc`.split(
    /\s+/,
  ),
);

const longestHeader = 4000;

/** Whether a file is left out of every build that is not given some tag with `-tags`. */
export function needsCustomTag({ source }: FactsBuilder): boolean {
  const constraint = /^\/\/go:build (.*)/m.exec(source.slice(0, longestHeader))?.[1];
  const isCustom = (term: string): boolean => /^\w+$/.test(term) && !platformTags.has(term);

  const alternatives = constraint?.replace(/\(.*\)/, "()").split("||") ?? [];
  return (
    alternatives.length > 0 &&
    alternatives.every((all) => all.split("&&").some((term) => isCustom(term.trim())))
  );
}
