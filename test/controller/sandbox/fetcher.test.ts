import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { trust } from "../../support/cli.ts";
import { dockerLines } from "../../support/docker.ts";
import { folderWith, writeFiles } from "../../support/folders.ts";
import { controllerIn, ownHome } from "../../support/homes.ts";
import { type Registry, startRegistry } from "../../support/registry.ts";

let registry: Registry;
beforeAll(async () => {
  registry = await startRegistry();
});
afterAll(() => registry.stop());

/** A user behind the test's registry, with its certificate authority and token. */
async function behindMirror(network = {}) {
  const url = `https://${registry.address}:8443`;
  const mirrors = {
    npm: { url, token_from: "MIRROR_TOKEN" },
    pypi: { url: `${url}/simple`, token_from: "MIRROR_TOKEN" },
  };
  const ca_bundle = `${folderWith({ "ca.pem": registry.certificate })}/ca.pem`;

  ownHome({ network: { mirrors, ca_bundle, ...network } });
  vi.stubEnv("MIRROR_TOKEN", registry.token);
  for (const name of ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"]) vi.stubEnv(name, "");
  await registry.requests();
}

const project = (dependencies: object) =>
  folderWith({ "package.json": JSON.stringify({ name: randomUUID(), dependencies }) });
const exec = (cwd: string, script: string) => trust(["exec", "--", "sh", "-c", script], { cwd });

it("fetches through the user's mirror, CA and upstream proxy, once, and keeps the token out of the result", async () => {
  await behindMirror({ proxy: `http://me:pass@${registry.address}:3128` });
  const cwd = project({ greeter: "1", scripted: "1" });

  const first = await exec(cwd, "node -p 'require(`greeter`)'");
  expect(first.stdout, first.stderr).toBe("greeter works\n");
  const requests = await registry.requests();
  expect(requests).toContain(`proxy ${registry.address}:8443 me:pass`);
  expect(requests).toContain("registry /greeter.tgz");
  expect(requests).not.toContain("files /from-install-script");

  // Neither source nor scripts are part of the cache key.
  const manifest = {
    ...JSON.parse(readFileSync(`${cwd}/package.json`, "utf8")),
    scripts: { start: "node ." },
  };
  writeFiles(cwd, { "index.js": "", "package.json": JSON.stringify(manifest) });
  const seen = await exec(cwd, "cat node_modules/scripted/seen.json");
  expect(JSON.parse(seen.stdout)).toMatchObject({ network: false, npmrc: false });
  expect(seen.stderr).toBe("");
  expect(await registry.requests()).toEqual([]);

  const search = await exec(
    cwd,
    `grep -rlsE '${registry.token}|me:pass' /workspace /home /opt/environment /var/lib/trust /var/tmp /tmp /proc/*/environ; echo searched`,
  );
  expect(search.stdout).toBe("searched\n");

  const { facts } = await controllerIn(cwd);
  const image = dockerLines("inspect", facts.get("origin", cwd).image).join("");
  expect(image).not.toContain(registry.token);
  expect(JSON.parse(image)[0].Config.Env).toContain("TRUST_NATS_JWT=");
  expect(facts.all("learnedHosts").map(([, hosts]) => hosts)).toEqual([[`${registry.address}:8443`]]);
});

it("fetches Python packages from the user's mirror", async () => {
  await behindMirror();
  const cwd = folderWith({ "requirements.txt": `# ${randomUUID()}\ngreeter\n` });

  const { stdout, stderr } = await exec(cwd, "python -c 'import greeter; print(greeter.message)'");
  expect(stdout, stderr).toBe("greeter works\n");
});

it("throws an environment away if the token ends up in it", async () => {
  await behindMirror();
  const { status, stderr } = await exec(project({ leaky: "1" }), "true");

  expect(status).toBe(3);
  expect(stderr).toContain("node_modules/leaky/token.txt");
  expect(stderr).not.toContain(registry.token);
});

it("refuses another host by name when nobody can answer, until the user allows it", async () => {
  await behindMirror();
  const host = `${registry.address}:8080`;
  const cwd = project({ greeter: `http://${host}/greeter.tgz` });
  writeFiles(cwd, { ".trust/config.yaml": `sandbox:\n  network:\n    allow: ["${host}"]\n` });

  const refused = await exec(cwd, "true");
  expect(refused.status).toBe(3);
  expect(refused.stderr).toMatch(new RegExp(`not allowed to reach ${host}.*sandbox.network.allow`, "s"));
  expect((await registry.requests()).filter((line) => line.startsWith("files"))).toEqual([]);

  await trust(["allow"], { cwd });
  expect((await exec(cwd, "node -p 'require(`greeter`)'")).stdout).toBe("greeter works\n");
});

it.each([true, false])("asks about another host once, and remembers the answer %s", async (answer) => {
  await behindMirror();
  const dependencies = { greeter: `http://${registry.address}:8080/greeter.tgz` };
  const cwd = project(dependencies);
  const confirm = vi.fn(async () => answer);
  const controller = await controllerIn(cwd, confirm);

  for (const _again of [1, 2]) {
    writeFiles(cwd, { "package.json": JSON.stringify({ name: randomUUID(), dependencies }) });
    expect(
      await controller.lease().then(
        () => "leased",
        ({ name }) => name,
      ),
    ).toBe(answer ? "leased" : "FetchError");
  }
  expect(confirm.mock.calls).toEqual([[expect.stringContaining(`${registry.address}:8080`)]]);
});

it("gives a fetch only the manifests", async () => {
  await behindMirror();
  const cwd = project({ greeter: "1" });
  writeFiles(cwd, { "secret-source.js": "1" });
  const controller = await controllerIn(cwd);
  await controller.lease();

  const image = controller.facts.get("origin", cwd).image;
  expect(dockerLines("run", "--rm", "--network=none", "--entrypoint=ls", image, "/workspace")).toEqual([
    "node_modules",
    "package.json",
  ]);
});

it("reports a failed install script on every use of its environment", async () => {
  await behindMirror();
  const cwd = project({ failing: "1" });

  for (const _again of [1, 2]) {
    expect(await exec(cwd, "true")).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/script failed.*cannot download/s),
    });
  }
});
