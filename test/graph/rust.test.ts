import { expect, it } from "vitest";
import { allEdges, edgesIn, graphOf } from "./projects.ts";

const store =
  "pub struct Store; impl Store { pub fn open() -> Result<Self, ()> { Ok(Store) } pub fn save(&self) {} }";

it("finds a call inside assert_eq!, at its own line", async () => {
  const graph = graphOf({
    "src/lib.rs": `pub fn add(a: u8) -> u8 { a }
      #[cfg(test)]
      mod tests {
          use super::*;
          #[test]
          fn adds() {
              assert_eq!(
                  add(1), 1);
          }
      }`,
  });

  expect((await allEdges(graph)).filter(({ kind }) => kind === "calls")).toMatchObject([
    { from: { name: "adds", kind: "test" }, to: { name: "add" }, evidence: { line: 8, text: "add(1)" } },
  ]);
});

it("follows use through modules, re-exports and workspace crates", async () => {
  const calls = await edgesIn({
    "core/Cargo.toml": '[package]\nname = "shop-core"\n',
    "core/src/lib.rs": "mod db; pub use db::{self as database, store::*}; pub fn log() {}",
    "core/src/db/mod.rs": "pub mod store; fn connect() {}",
    "core/src/db/store.rs": "pub fn load() { super::connect(); crate::log(); }",
    "app/src/main.rs": "use shop_core::load as read; fn main() { read(); }",
  });

  expect(calls).toEqual([
    "main -> core/src/db/store.rs:load",
    "load -> core/src/db/mod.rs:connect",
    "load -> core/src/lib.rs:log",
  ]);
});

it.each([
  ["the ? operator", "fn f() { let one = Store::open()?; one.save(); }"],
  ["let-else", "fn f(one: Option<&Store>) { let Some(one) = one else { return }; one.save(); }"],
  [
    "smart pointers",
    "use std::sync::{Arc, Mutex}; fn f(one: Arc<Mutex<Store>>) { one.clone().lock().unwrap().save(); }",
  ],
  ["a closure", "fn f(all: Vec<Store>) { all.iter().for_each(|one| one.save()); }"],
  ["an enum's variant", "enum E { A(u8, Store) } fn f(e: E) { match e { E::A(_, one) => one.save() } }"],
  ["a field named like a method", "struct A { save: Store } fn f(a: A) { a.save.save(); }"],
  ["items inside a macro", "cfg_store! { fn f(one: Store) { one.save(); } }"],
])("finds a receiver's type through %s", async (_, code) => {
  expect(await edgesIn({ "src/lib.rs": `${store}\n${code}` })).toContain("f -> src/lib.rs:Store.save");
});

it("goes to a trait's method for a bound, and to the implementation for a known type", async () => {
  const files = {
    "src/lib.rs": `trait Draw { fn draw(&self); fn twice(&self) {} }
      struct Dot; impl Draw for Dot { fn draw(&self) {} }
      fn any<T>(shape: T) where T: Draw { shape.draw(); }
      fn dot(dot: Dot) { dot.draw(); dot.twice(); }`,
  };

  expect(await edgesIn(files)).toEqual([
    "any -> src/lib.rs:Draw.draw",
    "dot -> src/lib.rs:Dot.draw",
    "dot -> src/lib.rs:Draw.twice",
  ]);
  expect(await edgesIn(files, "implements")).toEqual(["Dot -> src/lib.rs:Draw"]);
});

it("does not choose between two implementations of one trait", async () => {
  const graph = graphOf({
    "src/lib.rs": `struct Id; impl From<u8> for Id { fn from(_: u8) -> Id { Id } }
      impl From<u16> for Id { fn from(_: u16) -> Id { Id } } fn f() { Id::from(1u8); }`,
  });
  const calls = async (least: number) =>
    (await allEdges(graph, least)).filter(({ kind }) => kind === "calls");

  expect(await calls(0.8)).toEqual([]);
  expect(await calls(0.5)).toMatchObject([{ provenance: "ambiguous" }, { provenance: "ambiguous" }]);
});
