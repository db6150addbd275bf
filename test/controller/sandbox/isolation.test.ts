import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Egress } from "../../../src/controller/sandbox/egress.ts";
import { trust } from "../../support/cli.ts";
import { dockerLines } from "../../support/docker.ts";
import { folderWith, repositoryWith, writeFiles } from "../../support/folders.ts";
import { containersOf, controllerIn, ownHome } from "../../support/homes.ts";
import { type Registry, startRegistry } from "../../support/registry.ts";

let registry: Registry;
beforeAll(async () => {
  registry = await startRegistry();
});
afterAll(() => registry.stop());

it("is not root, has no capabilities or host mount, and has every limit set", async () => {
  const { hub } = ownHome({ limits: { memory: "512MB", cpus: 1.5, processes: 99 } });
  const sandbox = await (await controllerIn(folderWith())).lease();

  const { output } = await sandbox.shell(
    "id -u; grep -E '^(Cap(Eff|Bnd)|NoNewPrivs)' /proc/self/status; ls /sys/class/net",
  );
  expect(output).toMatch(/^10001\nCapEff:\t0+\nCapBnd:\t0+\nNoNewPrivs:\t1\n/);
  expect(output).not.toContain("eth");
  for (const path of ["/etc/x", "/opt/trust/x", "/opt/trust/sockets/x"]) {
    expect((await sandbox.exec(["touch", path])).status).toBe(1);
  }

  const [{ HostConfig, Mounts }] = JSON.parse(dockerLines("inspect", ...containersOf(hub())).join(""));
  expect(HostConfig).toMatchObject({
    Memory: 2 ** 29,
    MemorySwap: 2 ** 29,
    CpuQuota: 150_000,
    PidsLimit: 99,
  });
  expect(Mounts).toMatchObject([{ Type: "volume", Destination: "/opt/trust", RW: false }]);
});

it("reaches a server only through the proxy, with a live token, and only if the host is allowed", async () => {
  const controller = await controllerIn(folderWith());
  const [sandbox, neighbour] = [await controller.lease(), await controller.lease()];
  const get = async (from, ...options: string[]) => {
    const url = `http://${registry.address}:8080/greeter`;
    return (await from.exec(["curl", "-s", "-m5", "-o/dev/null", "-w%{http_code}", ...options, url])).output;
  };
  expect(await get(sandbox)).toBe("000");

  const elsewhere = new Egress(sandbox, [`${registry.address}:8443`], undefined);
  expect(await get(sandbox, "-x", await elsewhere.proxyUrl())).toBe("403");
  expect([...elsewhere.refused]).toEqual([`${registry.address}:8080`]);
  elsewhere.revoke();

  const egress = new Egress(sandbox, [`${registry.address}:8080`], undefined);
  const proxy = await egress.proxyUrl();
  const neighboursPort = await neighbour.openProxy();
  expect(await get(neighbour, "-x", `http://127.0.0.1:${neighboursPort}`)).toBe("407");
  expect(await get(neighbour, "-x", `http://${sandbox.id}:guess@127.0.0.1:${neighboursPort}`)).toBe("403");
  expect(await registry.requests()).toEqual([]);

  expect(await get(sandbox, "-x", proxy)).toBe("200");
  egress.revoke();
  expect(await get(sandbox, "-x", proxy)).toBe("403");
  expect(await registry.requests()).toEqual(["files /greeter"]);
});

it("holds neither the host's variables nor an ignored file", async () => {
  const cwd = repositoryWith({ ".gitignore": ".env\n", "a.txt": "a" });
  writeFiles(cwd, { ".env": "canary-in-a-file" });
  const env = { ANTHROPIC_API_KEY: "canary-key", OTHER: "canary-variable" };

  const { stdout } = await trust(
    [
      "exec",
      "--",
      "sh",
      "-c",
      "cat /proc/*/environ a.txt .env; ls -A; git cat-file --batch-all-objects --batch",
    ],
    { cwd, env },
  );
  expect(stdout).toContain("PATH=");
  expect(stdout).not.toContain("canary");
});

it("grants a cloned project's requests only after `trust allow`, and only while they stay the same", async () => {
  const config = (variable: string) =>
    `sandbox:\n  include: [.env.test]\n  env:\n    PLAIN: 3.10\n    TOKEN: { from_host: ${variable} }\n`;
  const cwd = repositoryWith({ ".gitignore": ".env*\n", ".trust/config.yaml": config("FIRST") });
  writeFiles(cwd, { ".env.test": "included", ".env": "secret" });
  const env = { FIRST: "one", SECOND: "two" };
  const look = () =>
    trust(["exec", "--", "sh", "-c", "echo $PLAIN/$TOKEN/$(cat .env* 2>/dev/null)"], { cwd, env });

  expect(await look()).toMatchObject({
    stdout: "3.10//\n",
    stderr: expect.stringMatching(/trust allow.*FIRST/s),
  });
  expect((await trust(["develop", "Anything"], { cwd })).status).toBe(2);

  expect((await trust(["allow"], { cwd })).stdout).toContain("sandbox.env.TOKEN");
  expect(await look()).toMatchObject({ stdout: "3.10/one/included\n", stderr: "" });

  writeFiles(cwd, { ".trust/config.yaml": config("SECOND") });
  expect((await look()).stdout).toBe("3.10//\n");
});

it("does not let one sandbox alter what the next starts from", async () => {
  const cwd = folderWith({ "package.json": '{ "dependencies": { "ms": "2.1.3" } }' });
  const exec = (script: string) => trust(["exec", "--", "sh", "-c", script], { cwd });

  expect((await exec("echo 'throw 1' >node_modules/ms/index.js && touch ~/left new.txt")).status).toBe(0);
  expect((await exec("node -p 'require(`ms`)(`1s`)'; ls ~/left new.txt package-lock.json")).stdout).toBe(
    "1000\n",
  );
  expect(existsSync(join(cwd, "node_modules"))).toBe(false);
});
