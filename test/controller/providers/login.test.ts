import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { ProviderName } from "../../../src/controller/providers/model.ts";
import { entryPoint, trust } from "../../support/cli.ts";
import { fakeKey, noKeys } from "../../support/fakes/index.ts";
import { type Files, folderWith } from "../../support/folders.ts";
import { connect, fakeFor, useEnv } from "./conversation.ts";

const bothKeys = { "credentials.json": '{"claude": "one", "google": "two"}' };

/** A user with no key in the environment, whose every provider address is the fake. */
async function user(provider: ProviderName = "claude", files: Files = {}) {
  const fake = await fakeFor(provider, () => ({ text: "Done." }));
  const home = folderWith(files);
  const env = { ...fake.env, ...noKeys, TRUST_HOME: home };
  const file = join(home, "credentials.json");

  const run = (args: string[], input = "", more = {}) =>
    trust(args, { cwd: home, env: { ...env, ...more }, input });
  return { fake, env, file, run, stored: () => JSON.parse(readFileSync(file, "utf8")) };
}

describe("login", () => {
  test.each(["claude", "google"] as const)(
    "stores a checked key for %s privately, and runs then use it",
    async (provider) => {
      const { env, file, run } = await user(provider);

      const { status, stdout, stderr } = await run(["login", provider, "--json"], `${fakeKey}\n`);

      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      expect(JSON.parse(stdout)).toEqual({ provider, file, verified: true, warnings: [] });
      expect(statSync(file).mode & 0o777).toBe(0o600);
      useEnv(env);
      expect(await (await connect()).ask()).toMatchObject({ provider, text: "Done." });
    },
  );

  test.each([`  "${fakeKey}"\r\n`, `export ANTHROPIC_API_KEY='${fakeKey}'\n`, `\ufeff${fakeKey}`])(
    "takes the key out of %j",
    async (pasted) => {
      const { run, stored } = await user();

      await run(["login", "claude"], pasted);

      expect(stored()).toEqual({ claude: fakeKey });
    },
  );

  test.each([
    ["", "is empty"],
    ["secret-half\nsecret-rest", "line break"],
    ["secret-but-wrong", "rejected the key"],
  ])("refuses %j without showing it, and keeps the old key", async (input, problem) => {
    const { run, stored } = await user("claude", bothKeys);

    const { status, stdout, stderr } = await run(["login", "claude", "--json"], input);

    expect(status).toBe(2);
    expect(stderr).toContain(problem);
    expect(stdout + stderr).not.toContain("secret");
    expect(stored().claude).toBe("one");
  });

  test.each([[[]], [["secret-key"]], [["claude", "secret-key"]], [["claude", "-p", "google"]]])(
    "with the arguments %j lists the providers, and repeats no key",
    async (args) => {
      const { status, stderr } = await (await user()).run(["login", ...args], "secret-key");

      expect(status).toBe(2);
      expect(stderr).toContain("claude, google, ollama");
      expect(stderr).not.toContain("secret");
    },
  );

  test("offline, it stores the key and says that it is unchecked", async () => {
    const { fake, run, stored } = await user();
    await fake.close();

    const { status, stderr } = await run(["login", "claude"], "unchecked");

    expect(status).toBe(0);
    expect(stderr).toContain("could not be checked");
    expect(stored()).toEqual({ claude: "unchecked" });
  });

  test("keeps other keys, makes a loose file private, and warns of a variable that outranks it", async () => {
    const { file, run, stored } = await user("claude", bothKeys);
    chmodSync(file, 0o644);

    const { stderr } = await run(["login", "claude"], fakeKey, { ANTHROPIC_API_KEY: "other" });

    expect(stored()).toEqual({ claude: fakeKey, google: "two" });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(stderr).toContain("ANTHROPIC_API_KEY is set");
  });

  test("for Ollama only looks for the server", async () => {
    const { fake, file, run } = await user("ollama");
    expect(await run(["login", "ollama"])).toMatchObject({
      status: 0,
      stdout: "Ollama is running, and takes no key.\n",
    });

    await fake.close();
    expect(await run(["login", "ollama"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("ollama serve"),
    });
    expect(existsSync(file)).toBe(false);
  });

  test.each([
    ["Enter", "\r", 0],
    ["Ctrl-C", "\x03", 130],
  ])("on a terminal shows nothing of the key, and %s ends the prompt", async (_, ending, status) => {
    const { env, file } = await user();
    const command = [process.execPath, entryPoint, "login", "claude"];
    // `script` gives the command a terminal; BSD's and Linux's take different arguments.
    const args =
      process.platform === "darwin"
        ? ["-q", "/dev/null", ...command]
        : ["-qec", `'${command.join("' '")}'`, "/dev/null"];
    const terminal = spawn("script", args, { env: { ...process.env, ...env } });

    let screen = "";
    terminal.stdout.on("data", (data) => {
      screen += data;
      if (screen.endsWith("(hidden): ")) terminal.stdin.write(fakeKey + ending);
    });

    expect((await once(terminal, "close"))[0]).toBe(status);
    expect(screen).not.toContain(fakeKey);
    expect(screen).not.toContain("Error");
    expect(existsSync(file)).toBe(status === 0);
  });
});

describe("logout", () => {
  test.each([[["claude"]], [["--provider", "claude"]]])("%j removes that key alone", async (args) => {
    const { run, stored } = await user("claude", bothKeys);

    expect((await run(["logout", ...args])).stdout).toBe("Removed the key for Claude.\n");
    expect(stored()).toEqual({ google: "two" });
  });

  test("with no provider removes all, says what is still set, and can be repeated", async () => {
    const { file, run } = await user("claude", bothKeys);

    const { stdout } = await run(["logout", "--json"], "claude", { GEMINI_API_KEY: "set" });

    expect(JSON.parse(stdout)).toEqual({
      removed: ["claude", "google"],
      warnings: [expect.stringContaining("GEMINI_API_KEY")],
    });
    expect(existsSync(file)).toBe(false);
    expect(await run(["logout"])).toMatchObject({
      status: 0,
      stdout: "There was no stored key to remove.\n",
    });
  });
});

test("auth-status says where each key is from and which provider is the default, and shows no key", async () => {
  const { fake, run } = await user("ollama", { "credentials.json": '{"google": "secret"}' });

  const json = await run(["auth-status", "--json"]);
  const text = await run(["auth-status"], "", { ANTHROPIC_API_KEY: "secret" });

  expect(JSON.parse(json.stdout)).toMatchObject({
    default: "google",
    providers: [
      { provider: "claude", state: "absent", remedy: expect.stringContaining("trust login claude") },
      { provider: "google", state: "ready", detail: "key from `trust login`" },
      { provider: "ollama", state: "ready", detail: `running at ${fake.url}` },
    ],
  });
  expect(text.stdout).toMatch(/claude +ready +key from ANTHROPIC_API_KEY.*Runs use claude/s);
  expect(json.stdout + text.stdout).not.toContain("secret");
});

test.each(['{"claude": secret', '["secret"]'])(
  "the damaged file %s is named, never quoted and never overwritten",
  async (damaged) => {
    const { file, run } = await user("claude", { "credentials.json": damaged });

    for (const args of [["login", "claude"], ["logout", "google"], ["auth-status"]]) {
      const { stdout, stderr } = await run(args, fakeKey);

      expect(stdout + stderr).toContain(`${file} is damaged`);
      expect(stdout + stderr).not.toContain("secret");
    }
    expect(readFileSync(file, "utf8")).toBe(damaged);
  },
);
