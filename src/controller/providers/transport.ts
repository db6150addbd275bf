import {
  Agent,
  type Dispatcher,
  EnvHttpProxyAgent,
  type RequestInit,
  type Response,
  fetch as send,
} from "undici";
import * as z from "zod";
import { UsageError } from "../../host/errors.ts";
import { ApiFault } from "./faults.ts";

const errorBody = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform((error) => error.message)]),
});

/**
 * The fetch that every SDK is given. It uses the user's proxy, gives up on a silent server, and throws
 * an ApiFault for an error status: left to them, one SDK loses the headers and another prints to stdout.
 */
export function createFetch(url: string, stallSeconds: number): typeof fetch {
  const dispatcher = dispatcherFor(new URL(url), stallSeconds * 1000);

  const fetchOrThrow = async (target: string | URL, init?: RequestInit): Promise<Response> => {
    // A redirect would take the key along to another host.
    const response = await send(target, { ...init, dispatcher, redirect: "manual" });
    if (response.ok) return response;

    const body = await response.text();
    throw new ApiFault(
      response.status,
      explanationIn(body) || response.statusText,
      retryAfterMs(response, body),
    );
  };
  return fetchOrThrow as unknown as typeof fetch;
}

function dispatcherFor({ hostname }: URL, stallMs: number): Dispatcher {
  const timeouts = { headersTimeout: stallMs, bodyTimeout: stallMs };
  if (/^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname)) return new Agent(timeouts);

  return new EnvHttpProxyAgent({
    ...timeouts,
    httpProxy: proxyIn("HTTP_PROXY"),
    httpsProxy: proxyIn("HTTPS_PROXY"),
  });
}

function proxyIn(variable: string): string {
  const address = (process.env[variable.toLowerCase()] || process.env[variable] || "").trim();
  if (!address) return "";

  const url = URL.parse(address.includes("://") ? address : `http://${address}`);
  if (url) return url.href;
  throw new UsageError(`${variable} is not a usable address.`, "Unset it, or write it as http://HOST:PORT.");
}

function explanationIn(body: string): string {
  try {
    return errorBody.parse(JSON.parse(body)).error;
  } catch {
    return body.replace(/<[^>]*>/g, " ");
  }
}

/** Retry-After is seconds or a date. Google puts the same advice in the body. */
function retryAfterMs(response: Response, body: string): number | undefined {
  const advice = response.headers.get("retry-after") || /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  if (!advice) return undefined;

  const waitMs = Number.isNaN(Number(advice)) ? Date.parse(advice) - Date.now() : Number(advice) * 1000;
  return Number.isNaN(waitMs) ? undefined : Math.max(waitMs, 0);
}
