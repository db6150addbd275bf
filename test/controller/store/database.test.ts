import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openDatabase } from "../../../src/controller/store/database.ts";
import { Facts } from "../../../src/controller/store/facts.ts";
import { migrations } from "../../../src/controller/store/migrations.ts";
import { ownHome } from "../../support/homes.ts";

it("migrates in order, keeps what is stored, and refuses a database from a newer version", async () => {
  const { home } = ownHome();
  new Facts(await openDatabase()).set("approval", "project", "kept");
  expect(statSync(join(home, "trust.db")).mode & 0o777).toBe(0o600);

  await expect(openDatabase([...migrations, "CREATE TABLE later (a); NOT SQL"])).rejects.toThrow();
  const newer = await openDatabase([...migrations, "CREATE TABLE later (a)"]);
  expect(new Facts(newer).get("approval", "project")).toBe("kept");

  await expect(openDatabase()).rejects.toThrow("newer version");
});

it("names a damaged database", async () => {
  ownHome({}, { "trust.db": "not a database, but long enough to have a header".repeat(9) });
  await expect(openDatabase()).rejects.toThrow("trust.db is damaged");
});
