import { hole } from "./origins.ts";

const restSegment = /^(\*.*|<path:.*>|\{.*:path\}|\[\[?\.\.\..*\]|:\w+[*+])$/;
const parameterSegment = /[:<{[*]/;
const onlyHoles = /^\/*(\{\}\/*)+$/;
const ownHost = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|\{\})(:.*)?$/;

export function joinRoute(...parts: string[]): string {
  return `/${segmentsOf(parts.join("/")).join("/")}`;
}

export function segmentsOf(path: string): string[] {
  return path.split("/").filter((segment) => segment !== "");
}

/** The segments of a request's path. An address on another named host is no route of the project's. */
export function requestedSegments(url: string): string[] | undefined {
  const [, host, path = ""] = /^(?:https?:\/\/([^/]*)|(?:\{\})+)?([^?#]*)/.exec(url) ?? [];
  if (host !== undefined && !ownHost.test(host)) return undefined;

  // A path that is made wholly at run time could be any route's.
  const isOpen = path === "" ? url.endsWith(hole) : onlyHoles.test(path);
  return isOpen ? undefined : segmentsOf(path);
}

/** A tree of routes by segment, in which a request finds the most specific ones that fit it. */
export class RouteTree<Route> {
  private readonly literal = new Map<string, RouteTree<Route>>();
  private parameter: RouteTree<Route> | undefined;
  private readonly rest: Route[] = [];
  private readonly ending: Route[] = [];

  add([segment, ...others]: string[], route: Route): void {
    if (segment === undefined) this.ending.push(route);
    else if (restSegment.test(segment)) this.rest.push(route);
    else if (parameterSegment.test(segment)) {
      this.parameter ??= new RouteTree();
      this.parameter.add(others, route);
    } else {
      const branch = this.literal.get(segment) ?? new RouteTree();
      this.literal.set(segment, branch);
      branch.add(others, route);
    }
  }

  find([segment, ...others]: string[], accepts: (route: Route) => boolean): Route[] {
    if (segment === undefined) return this.ending.filter(accepts);

    // A hole straight after a last segment's text is most likely a query string.
    const text = others.length === 0 && segment.endsWith(hole) ? segment.slice(0, -hole.length) : segment;
    for (const branch of [this.literal.get(text), this.parameter]) {
      const found = branch?.find(others, accepts) ?? [];
      if (found.length > 0) return found;
    }
    return this.rest.filter(accepts);
  }
}
