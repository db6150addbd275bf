import type { SiteKind } from "./facts.ts";

export type EdgeKind = SiteKind | "flows_to" | "route_to_handler" | "fetches_route";

/** The rules that make edges, and how far each is trusted. */
export const confidences = {
  /** The TypeScript checker says so. */
  checker: 1,
  /** The name is declared in a scope of the same file. */
  scope: 0.98,
  /** The name is imported, or declared elsewhere in the package. */
  import: 0.95,
  /** The receiver's type is declared, constructed or inferred. */
  "receiver-type": 0.9,
  /** One call's result is another's argument. */
  argument: 0.9,
  /** A framework's router is given a path and a handler. */
  framework: 0.95,
  /** A request's method and path fit one route. */
  "path-match": 0.85,
  /** One of several targets that are each possible: the members of a union, or conditional definitions. */
  alternative: 0.8,
  /** A function's untyped parameter is used exactly as a router is. */
  "route-shape": 0.8,
  /** One of several candidates, of which only one can be meant. */
  ambiguous: 0.5,
  /** Only the name agrees. */
  "name-guess": 0.3,
} as const;

export type Provenance = keyof typeof confidences;

/** Default answers use edges of this confidence and above. */
export const defaultConfidence = 0.8;
