import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { type AddressInfo, connect as dial } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { catalog } from "../../../src/controller/providers/catalog.ts";
import { providerNames } from "../../../src/controller/providers/model.ts";
import { createFetch } from "../../../src/controller/providers/transport.ts";
import { connect, useEnv, useFake } from "./conversation.ts";

async function serve(listener?: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { server, host: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** A proxy that notes each tunnel's target, and leads them all to the fake. */
async function useProxy(variable: string, fakeUrl: string) {
  const { server, host } = await serve();
  const targets: (string | undefined)[] = [];

  server.on("connect", (request, client) => {
    targets.push(request.url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, dial(Number(new URL(fakeUrl).port), "127.0.0.1"), client, () => {});
  });
  useEnv({ http_proxy: "", https_proxy: "", no_proxy: "", NO_PROXY: "", [variable]: host });
  return targets;
}

test.each(providerNames)("%s streams through the user's proxy", async (provider) => {
  const fake = await useFake(provider, () => ({ text: "Done." }));
  const targets = await useProxy("HTTP_PROXY", fake.url);
  useEnv({ [catalog[provider].urlVariable]: "http://model.invalid:8080" });

  expect((await (await connect({ provider })).ask()).text).toBe("Done.");
  expect(targets).toContain("model.invalid:8080");
});

test("an https address goes to HTTPS_PROXY, and a failed handshake points at the certificates", async () => {
  const targets = await useProxy("HTTPS_PROXY", (await useFake("claude")).url);
  useEnv({ ANTHROPIC_BASE_URL: "https://model.invalid" });

  await expect(connect({ retries: 0 })).rejects.toMatchObject({
    remedy: expect.stringContaining("NODE_EXTRA_CA_CERTS"),
  });
  expect(targets).toEqual(["model.invalid:443"]);
});

test("a server on loopback is not sent to the proxy", async () => {
  const targets = await useProxy("HTTP_PROXY", (await useFake("ollama", () => ({ text: "Done." }))).url);

  expect((await (await connect()).ask()).text).toBe("Done.");
  expect(targets).toEqual([]);
});

test("a redirect is not followed with the key", async () => {
  const fake = await useFake("google");
  const { host } = await serve((request, response) =>
    response.writeHead(307, { location: fake.url + request.url }).end(),
  );
  useEnv({ GOOGLE_GEMINI_BASE_URL: `http://${host}` });

  await expect(connect()).rejects.toThrow("307");
});

test("a gateway's error page becomes plain text, and its Retry-After may be a date", async () => {
  const headers = { "retry-after": new Date(0).toUTCString() };
  const { host } = await serve((_, response) => response.writeHead(502, headers).end("<h1>Bad Gateway</h1>"));

  await expect(createFetch(`http://${host}`, 60)(`http://${host}`)).rejects.toMatchObject({
    status: 502,
    message: " Bad Gateway ",
    retryAfterMs: 0,
  });
});
