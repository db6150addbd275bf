import { expect, it } from "vitest";
import { edgesIn } from "./projects.ts";

const store = "class Store:\n    def save(self): ...\n";

it("makes no edge for list.append beside a local append, or for a shadowing parameter", async () => {
  const calls = await edgesIn({
    "a.py":
      "def append(x): ...\ndef f(rows, more):\n    items = []\n    items.append(1)\n    rows.append(2)\ndef g(append):\n    append(3)\n",
  });
  expect(calls).toEqual([]);
});

it("follows a renamed relative import", async () => {
  const calls = await edgesIn({
    "bank/__init__.py": "",
    "bank/ledger.py": "def append(entry): ...",
    "bank/api.py": "from .ledger import append as add\ndef post():\n    add(1)\n",
  });
  expect(calls).toEqual(["post -> bank/ledger.py:append"]);
});

it.each([
  ["import shop.db.store", "shop.db.store.Store"],
  ["from shop.db import store", "store.Store"],
  ["from shop import *", "Store"],
  ["try:\n    from shop import Store\nexcept ImportError:\n    Store = None", "Store"],
])("finds a src-layout package from its tests: %s", async (statement, name) => {
  const calls = await edgesIn({
    "src/shop/__init__.py": "from .db.store import Store",
    "src/shop/db/__init__.py": "from . import store",
    "src/shop/db/store.py": store,
    "tests/test_a.py": `${statement}\ndef test_it():\n    ${name}().save()\n`,
  });
  expect(calls).toEqual([
    "test_it -> src/shop/db/store.py:Store",
    "test_it -> src/shop/db/store.py:Store.save",
  ]);
});

it.each([
  ["a quoted optional annotation", 'def f(one: "Store | None"):\n    one.save()'],
  [
    "a dictionary's values",
    "from typing import Dict\ndef f(all: Dict[str, Store]):\n    for _, one in all.items():\n        one.save()",
  ],
  ["a comprehension", "def f(all: list[Store]):\n    return [one.save() for one in all]"],
  ["an inferred return", "def make():\n    return Store()\ndef f():\n    make().save()"],
  [
    "a context manager",
    "@contextmanager\ndef opened():\n    yield Store()\ndef f():\n    with opened() as one:\n        one.save()",
  ],
  ["isinstance", "def f(one):\n    if isinstance(one, Store):\n        one.save()"],
  [
    "a property of an attribute",
    "class A:\n    def __init__(self, s: Store):\n        self.s = s\n    @property\n    def p(self):\n        return self.s\ndef f(a: A):\n    a.p.save()",
  ],
  [
    "a generic base",
    "T = TypeVar('T')\nclass Box(Generic[T]):\n    item: T\nclass Own(Box[Store]): ...\ndef f(own: Own):\n    own.item.save()",
  ],
])("finds a receiver's type through %s", async (_, code) => {
  expect(await edgesIn({ "a.py": `${store}${code}\n` })).toContain("f -> a.py:Store.save");
});

it("takes a variable to be what was last assigned to it", async () => {
  const calls = await edgesIn({
    "a.py": `${store}def f(other):\n    one = Store()\n    one = other()\n    one.save()\n`,
  });
  expect(calls).toEqual(["f -> a.py:Store"]);
});

it.each([
  ["a global", "one = Store()\ndef swap():\n    global one\n    one = Disk()\ndef f():\n    one.save()"],
  [
    "a class attribute",
    "class A:\n    one = Store()\n    def __init__(self):\n        self.one = Disk()\ndef f(a: A):\n    a.one.save()",
  ],
])("counts what a function assigns to %s among its values", async (_, code) => {
  const calls = await edgesIn({ "a.py": `${store}class Disk:\n    def save(self): ...\n${code}\n` });

  expect(calls.filter((call) => call.startsWith("f "))).toEqual([
    "f -> a.py:Store.save",
    "f -> a.py:Disk.save",
  ]);
});

it("seeks methods in Python's order", async () => {
  const calls = await edgesIn({
    "a.py": `
class Root:
    def run(self): ...
class Left(Root): ...
class Right(Root):
    def run(self): ...
class Both(Left, Right):
    def run(self):
        super().run()
`,
  });
  expect(calls).toEqual(["Both.run -> a.py:Right.run"]);
});

it("gives a test the value of its pytest fixture", async () => {
  const files = {
    "conftest.py": `import pytest\n${store}@pytest.fixture\ndef store():\n    yield Store()\n`,
    "tests/test_a.py": "def test_it(store):\n    store.save()\n",
  };

  expect(await edgesIn(files)).toContain("test_it -> conftest.py:Store.save");
  expect(await edgesIn(files, "references")).toContain("test_it -> conftest.py:store");
});

it("does not take a sibling in a package without __init__.py for the library of its name", async () => {
  const calls = await edgesIn({
    "app/__init__.py": "",
    "app/core/json.py": "def dumps(value): ...",
    "app/core/views.py":
      "import json\nfrom app.core.json import dumps\ndef theirs():\n    json.dumps(1)\ndef ours():\n    dumps(1)\n",
  });
  expect(calls).toEqual(["ours -> app/core/json.py:dumps"]);
});
