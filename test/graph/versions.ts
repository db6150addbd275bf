/** Small projects, with several versions of each file that change what the other files' names mean. */
export const versions: Record<string, Record<string, string[]>> = {
  typescript: {
    "main.ts": [
      `import make, { Store, run } from "./lib";\nimport { deep } from "@/deep";\nfunction main() { run(make()); new Store().save(); make().save(); deep().save(); }`,
      `import * as lib from "./lib";\nclass Own extends lib.Store { save() { super.save(); this.load(); } }\nfetch("/api/items");`,
    ],
    "lib.ts": [
      `export * from "./store";\nexport { default } from "./store";\nexport function run(x) {}`,
      `export * from "./other";\nexport const run = () => {};`,
      "export function (",
    ],
    "lib/index.ts": [`export { Store, run } from "../other";`, `export * from "../store";`],
    "store.ts": [
      `import { Base } from "./other";\nexport class Store extends Base { save() {} }\nexport default () => new Store();`,
      `import { Base } from "./other";\nexport class Store extends Base {}\nexport default () => new Base();`,
      `class First { save() {} }\nclass Store { load() {} save() {} }\nexport { Store };\nexport default () => new First();`,
    ],
    "other.ts": [
      "export class Base { load() {} save() {} }\nexport function run() {}",
      "export class Base {}\nexport class Store { save() {} }",
    ],
    "a/deep.ts": [
      `import { Store } from "../lib";\nexport declare function deep(): Store;`,
      `export { default as deep } from "../store";`,
    ],
    "b/deep.ts": ["export const deep = () => ({ save() {} });"],
    "tsconfig.json": [
      `{ "compilerOptions": { "paths": { "@/*": ["a/*"] } } }`,
      `{ "compilerOptions": { "paths": { "@/*": ["b/*", "a/*"] } } }`,
      "{",
    ],
    "app.ts": [
      `import express from "express";\nimport { items } from "./items";\nexpress().use("/api", items);`,
      `import express from "express";\nimport { items } from "./items";\nexpress().use("/v2", items);`,
    ],
    "items.ts": [
      `import { Router } from "express";\nimport { run } from "./lib";\nexport const items = Router();\nitems.get("/items", run);`,
      `import { Router } from "express";\nconst first = [1];\nexport const items = Router();\nitems.get("/:any", () => {});`,
    ],
  },
  python: {
    "main.py": [
      "import shop\nfrom shop import *\ndef main():\n    shop.store.Store().save()\n    run(make())\n    make().load()",
      "from shop.store import Store\nclass Own(Store):\n    def save(self):\n        super().save()",
    ],
    "shop/__init__.py": [
      "from .store import *",
      "from .base import *\nfrom . import store",
      "from . import base as store",
    ],
    "shop/store.py": [
      "from .base import Base, run\nclass Store(Base):\n    def save(self): ...\ndef make():\n    return Store()",
      "from .base import Base\nclass Store(Base): ...\ndef make() -> Base: ...",
    ],
    "shop/store/__init__.py": [
      "from ..base import *\nclass Store(Base):\n    def save(self): ...\ndef make():\n    return Store()",
    ],
    "shop/base.py": [
      "class Base:\n    def load(self): ...\n    def save(self): ...\ndef run(x): ...",
      "class Base: ...\nclass Store:\n    def save(self): ...\ndef broken(:",
    ],
    "conftest.py": ["from shop import make\n@fixture\ndef one():\n    return make()", ""],
    "tests/conftest.py": ["", "from shop.base import Base\n@fixture\ndef one():\n    return Base()"],
    "tests/test_a.py": ["def test_it(one):\n    one.save()"],
  },
  go: {
    "go.mod": ["module shop\n", "module other\n"],
    "main.go": [
      `package main\nimport "shop/store"\nfunc main() { s := store.New(); s.Save(); s.Load(); run(s) }\ntype Saver interface { Save() }`,
    ],
    "run.go": [
      "package main\nfunc run(s Saver) { s.Save() }",
      "package main_test\nfunc run() {}",
      "//go:build fake\npackage main\nfunc run() {}",
    ],
    "store/a.go": [
      "package store\ntype Base struct{}\nfunc (Base) Load() {}\nfunc (Base) Save() {}",
      "package store\ntype Base interface{ Load() }",
    ],
    "store/store.go": [
      "package store\ntype Store struct{ Base }\nfunc New() *Store { return nil }",
      "package store\ntype Store struct{}\nfunc New() Base { return Base{} }",
    ],
    "store/z.go": [
      "package store\nfunc (*Store) Save() {}",
      "package store\nfunc (*Store) Load() {}\nfunc (*Store) Save(int) {}",
    ],
  },
  rust: {
    "Cargo.toml": ['[package]\nname = "shop"', '[package]\nname = "other"'],
    "src/main.rs": ["use shop::*;\nfn main() { let s = make(); s.save(); s.load(); store::run(); }"],
    "src/lib.rs": [
      "pub mod store;\nmod more;\npub use store::*;",
      "pub mod more;\npub use more as store;\npub use more::make;",
    ],
    "src/store.rs": [
      "pub struct Store;\nimpl Store { pub fn save(&self) {} }\npub fn make() -> Store { Store }\npub fn run() { super::more::make(); }",
      "pub struct Store;\npub fn make() -> Box<dyn crate::more::Load> {}",
    ],
    "src/store/mod.rs": ["pub use crate::more::*;"],
    "src/more.rs": [
      "use crate::Store;\npub trait Load { fn load(&self) {} }\nimpl Load for Store {}\npub fn make() -> Store {}",
      "pub trait Load { fn load(&self); }\nimpl Load for crate::store::Store { fn load(&self) {} }\npub fn run() {}",
    ],
  },
};
