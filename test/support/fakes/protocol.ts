import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type { FakeAnswer, FakeOptions, FakeRequest, Wire } from "./script.ts";

export const fakeKey = "fake-key-4f1c9a7e52b8";

export interface Incoming {
  /** The method and the path, as in "GET /v1/models". */
  route: string;
  headers: IncomingHttpHeaders;
  body: Wire;
}

/** A request for a reply that passed the API's checks. */
export interface Chat {
  request: Omit<FakeRequest, "signal" | "body">;
  /** The first frames of the stream, which do not depend on the answer. */
  opening: string[];
  /** The rest. Only the last frame says that the reply is complete. */
  frames(answer: FakeAnswer): string[];
}

/** What differs between the three APIs. */
export interface Protocol {
  env(url: string): Record<string, string>;
  /** Throws a Rejection where the real API answers with an error. */
  accept(incoming: Incoming, options: FakeOptions): Chat | { json: unknown };
  contentType: string;
  ping: string;
  tooLong: string;
  errorBody(status: number, message: string, retryAfter?: number): unknown;
  errorFrame(status: number, message: string): string;
  /** Whether advice on when to retry goes in the body, and not in Retry-After. */
  advisesInBody?: boolean;
}

export class Rejection extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function demand(condition: unknown, message: string, status = 400) {
  if (!condition) throw new Rejection(status, message);
}

export function unknownField(object: Wire, known: string[]) {
  return Object.keys(object ?? {}).find((key) => !known.includes(key));
}

export function isObject(value: unknown) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function hasModel(model: string, { models }: FakeOptions) {
  return models ? models.includes(model) : !model.includes("missing");
}

export function tokensIn(value: unknown) {
  return Math.ceil(JSON.stringify(value).length / 4);
}

/** Text in the small pieces that a stream brings. */
export function pieces(text = "") {
  return text.match(/.{1,24}/gsu) ?? [];
}

/** A signature that needs no memory, so that it holds across a resume and a restart of the fake. */
export function sign(...values: unknown[]) {
  const sorted = (_key: string, value: Wire) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return createHash("sha256").update(JSON.stringify(values, sorted)).digest("hex").slice(0, 24);
}
