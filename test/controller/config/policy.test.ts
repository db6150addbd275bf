import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { settingsSchema } from "../../../src/controller/config/settings.ts";
import { trust } from "../../support/cli.ts";
import { folderWith, writeFiles } from "../../support/folders.ts";
import { controllerIn, ownHome } from "../../support/homes.ts";

const load = (text: string | Buffer) => controllerIn(folderWith({ ".trust/config.yaml": text }));

it.each([
  [
    "pipeline:\n  max_repair: 2\n",
    /config.yaml:2: pipeline.max_repair: unknown key; allowed here: max_repairs, /,
  ],
  ["pipeline:\n  max_repair:\n", /config.yaml:2: pipeline.max_repair: unknown key/],
  ["\nSandbox: {}\n", /config.yaml:2: Sandbox: unknown key; allowed here: quality, /],
  [
    "sandbox:\n  services:\n    db: { image: pg, port: 1, prot: 2 }\n",
    /:3: .*prot: unknown key; allowed here: image, port/,
  ],
  ["sandbox:\n  limits:\n    memory: lots\n", /:3: sandbox.limits.memory: expected a size such as/],
  ["language:\n  language: cobol\n", /:2: language.language: .*"typescript"/],
  [
    "sandbox:\n  packages: ['a; rm -rf /']\n",
    /:2: sandbox.packages.0: expected the name of a Debian package/,
  ],
  ["sandbox:\n  env:\n    K: { from_host: ANTHROPIC_API_KEY }\n", /:3: sandbox.env.K.*provider's key/],
  [
    "sandbox:\n  network:\n    proxy: http://example.invalid\n",
    /:3: sandbox.network.proxy: only the user can set this/,
  ],
  ["pipeline: {}\npipeline: {}\n", /config.yaml:2: .*unique/],
  ["pipeline:\n\tmax_repairs: 1\n", /config.yaml:2: Tabs/],
  [Buffer.from("\ufeffpipeline: {}", "utf16le"), /config.yaml is not UTF-8/],
])("says where %j is wrong", async (text, message) => {
  await expect(load(text)).rejects.toMatchObject({ exitCode: 2, message: expect.stringMatching(message) });
});

it("reads a file with a byte-order mark, CRLF, comments and empty sections as a clean one", async () => {
  const clean = await load(
    "pipeline:\n  max_time: 90\nlanguage:\n  language: python\nsandbox:\n  setup: [make]\n",
  );
  const typed = await load(
    "\ufeff# é\r\nquality:\r\npipeline:\r\n  max_time: 1.5 min # !\r\nlanguage:\r\n\u00a0 language:\u00a0Python\r\nsandbox:\r\n  setup: make\r\n",
  );
  expect(typed.settings).toEqual(clean.settings);
});

it("keeps variables as they were typed", async () => {
  const { settings } = await load(
    "sandbox:\n  env:\n    A: 3.10\n    B: 007\n    C: true\n    D:\n    E: null\n",
  );
  expect(settings.sandbox.env).toEqual({ A: "3.10", B: "007", C: "true", D: "", E: "null" });
});

it("withholds every right that a project asks for, and lets it only lower the user's budget", async () => {
  ownHome(
    {},
    { "config.yaml": "pipeline: { max_tokens: 100, max_time: 1h }\nsandbox: { runtime: runsc }\n" },
  );
  const { settings, requests, approved } = await load(`pipeline: { max_tokens: 999, max_time: 1m }
sandbox: { image: x, runtime: runc, include: .env, allow_protected: .envrc, limits: { memory: 1TB }, packages: jq,
  network: { allow: example.invalid }, services: { a: { image: x, port: 1 } }, env: { A: { from_host: HOME } } }`);

  expect(approved).toBe(false);
  expect(Object.keys(requests)).toHaveLength(8);
  expect(settings.sandbox).toEqual(
    settingsSchema.parse({ sandbox: { runtime: "runsc", packages: "jq" } }).sandbox,
  );
  expect(settings.pipeline).toMatchObject({ max_tokens: 100, max_time: 60 });
});

it("init writes a file that means the defaults and whose examples are valid, and never replaces one", async () => {
  ownHome({}, { "config.yaml": "" });
  const parent = folderWith();
  const [cwd, path] = [join(parent, "new"), join(parent, "new/.trust/config.yaml")];

  expect((await trust(["init", "new"], { cwd: parent })).status).toBe(0);
  expect((await controllerIn(cwd)).settings).toEqual(settingsSchema.parse({}));

  writeFiles(cwd, { ".trust/config.yaml": readFileSync(path, "utf8").replaceAll("  # ", "  ") });
  expect((await trust(["init"], { cwd })).stdout).toContain("Kept");
  expect((await controllerIn(cwd)).settings.sandbox.env).toEqual({ TZ: "UTC" });
});
