import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { anthropic } from "./anthropic.ts";
import { Exchange } from "./exchange.ts";
import { google } from "./google.ts";
import { ollama } from "./ollama.ts";
import { Rejection } from "./protocol.ts";
import type { FakeOptions, FakeRequest, Script } from "./script.ts";

export { fakeKey } from "./protocol.ts";
export type { FakeCall, FakeMessage, FakeOptions, FakeReply, FakeRequest, Script } from "./script.ts";
export { inTurn } from "./script.ts";

const protocols = { claude: anthropic, google, ollama };

/** Spread over a fake's `env`, this leaves the CLI with no key. */
export const noKeys = {
  ANTHROPIC_API_KEY: "",
  ANTHROPIC_AUTH_TOKEN: "",
  GOOGLE_API_KEY: "",
  GEMINI_API_KEY: "",
};

export interface Fake {
  url: string;
  /** Makes this the only provider: other keys are blanked, and no address leads off the machine. */
  env: Record<string, string>;
  /** This provider's variables alone, to add it to another fake: `{ ...first.env, ...second.ownEnv }`. */
  ownEnv: Record<string, string>;
  /** Every request that reached the script. */
  requests: FakeRequest[];
  /** Why each invalid request was refused, and what the script threw. A sound run leaves it empty. */
  rejections: string[];
  close(): Promise<void>;
}

/** Serves a provider's API on loopback, as strictly as the real one, with `script` as the model. */
export async function startFake(
  provider: keyof typeof protocols,
  script: Script,
  options: FakeOptions = {},
): Promise<Fake> {
  const protocol = protocols[provider];
  const requests: FakeRequest[] = [];
  const rejections: string[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse, exchange: Exchange) {
    const gone = new AbortController();
    response.once("close", () => response.writableEnded || gone.abort());

    const sent = await text(incoming).catch(() => undefined);
    if (sent === undefined) return;

    const body = JSON.parse(sent || "{}");
    const route = `${incoming.method} ${decodeURIComponent(incoming.url?.split("?")[0] ?? "")}`;
    const accepted = protocol.accept({ route, headers: incoming.headers, body }, options);
    if ("json" in accepted) return exchange.json(200, accepted.json);

    const request = { ...accepted.request, signal: gone.signal, body };
    requests.push(request);
    await exchange.answer(accepted, Promise.resolve(request).then(script), options.pingMs ?? 5000);
  }

  const server = createServer((incoming, response) => {
    const exchange = new Exchange(response, protocol);

    // A script that throws gives a 400, so that its test fails at once and not after the retries.
    serve(incoming, response, exchange).catch((error) => {
      const { status, message } =
        error instanceof Rejection ? error : new Rejection(400, `The fake failed: ${error}`);
      if (status === 400 && !response.destroyed) rejections.push(message);
      exchange.fail(status, message);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const ownEnv = protocol.env(url);
  const everyAddress = Object.assign({}, ...Object.values(protocols).map((each) => each.env(url)));

  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url, env: { ...everyAddress, ...noKeys, ...ownEnv }, ownEnv, requests, rejections, close };
}
