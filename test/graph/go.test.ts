import { expect, it } from "vitest";
import { edgesIn } from "./projects.ts";

const module = {
  "go.mod": "module example.com/shop // the shop\r\n\r\ngo 1.22\r\n",
  "store/repo.go": "package store\ntype Repo struct{}\nfunc New() (*Repo, error) { return nil, nil }\n",
  "store/save.go": "package store\nfunc (r *Repo) Save() {}\ntype Cache struct{}\nfunc (c Cache) Save() {}\n",
};
const main = (code: string) => ({
  ...module,
  "main.go": `package main\nimport "example.com/shop/store"\n${code}\n`,
});

it("follows s.repo.Save() across packages", async () => {
  const calls = await edgesIn(
    main("type Service struct{ repo *store.Repo }\nfunc (s *Service) Save() { s.repo.Save() }"),
  );
  expect(calls).toEqual(["Service.Save -> store/save.go:Repo.Save"]);
});

it.each([
  ["several results", "func f() { store, _ := store.New(); store.Save() }"],
  ["an embedded struct", "type Own struct{ *store.Repo }\nfunc f(own Own) { own.Save() }"],
  ["a range", 'func f(all map[string][]store.Repo) { for _, one := range all["a"] { one.Save() } }'],
  ["a type switch", "func f(x any) { switch one := x.(type) { case *store.Repo: one.Save() } }"],
  ["a type argument", "func zero[T any]() (z T) { return }\nfunc f() { zero[store.Repo]().Save() }"],
  [
    "a generic receiver",
    "type Box[T any] struct{}\nfunc (b Box[T]) Get() (z T) { return }\nfunc f(b Box[store.Repo]) { b.Get().Save() }",
  ],
])("finds a receiver's type through %s", async (_, code) => {
  const calls = await edgesIn(main(code));
  expect(calls.filter((call) => call.endsWith("Save"))).toEqual(["f -> store/save.go:Repo.Save"]);
});

it("takes neither a conversion nor a shadowing variable for a call", async () => {
  const calls = await edgesIn({
    "a.go":
      "package a\ntype ID int\nfunc run() {}\nfunc f(other func()) { _ = ID(1); run(); run := other; run() }\n",
  });
  expect(calls).toEqual(["f -> a.go:run"]);
});

it("links each platform's variant, and leaves out one that needs a custom tag", async () => {
  const variant = (tag: string) => `//go:build ${tag}\n\npackage a\nfunc open() {}\n`;
  const calls = await edgesIn({
    "a.go": "package a\nfunc f() { open() }\n",
    "fake.go": variant("fake"),
    "unix.go": variant("unix && !fake"),
    "windows.go": variant("windows && !fake"),
  });
  expect(calls).toEqual(["f -> unix.go:open", "f -> windows.go:open"]);
});
