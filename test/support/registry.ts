import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { GenericContainer, Wait } from "testcontainers";
import { toolchainRecipe } from "../../src/controller/sandbox/docker/recipes.ts";

export type Registry = Awaited<ReturnType<typeof startRegistry>>;

/** A private registry, a file host and an upstream proxy, in a container on the engine's own network. */
export async function startRegistry() {
  const token = `secret-${randomUUID()}`;
  const source = fileURLToPath(new URL("../fixtures/registry/server.mjs", import.meta.url));
  const container = await new GenericContainer(toolchainRecipe("node", undefined).name)
    .withCopyFilesToContainer([{ source, target: "/server.mjs" }])
    .withEnvironment({ TOKEN: token })
    .withCommand(["node", "/server.mjs"])
    .withWaitStrategy(Wait.forLogMessage(/ready at/))
    .start();
  const read = async (path: string) => (await container.exec(["cat", path])).stdout;

  return {
    token,
    address: container.getIpAddress("bridge"),
    certificate: await read("/tmp/ca.pem"),
    /** What it was asked since the last call. */
    requests: async () => {
      const lines = (await read("/tmp/requests")).split("\n").filter(Boolean);
      await container.exec(["truncate", "--size=0", "/tmp/requests"]);
      return lines;
    },
    stop: () => container.stop(),
  };
}
