import type { Context } from "../resolve/context.ts";
import { destinationsOf, isSymbolOtherThanModule } from "../resolve/targets.ts";
import { termAt } from "../resolve/values.ts";
import { memberRef, type NamespaceTerm, refs } from "../terms.ts";
import { anyMethod, type RouteFact } from "./find.ts";

const appRoute = /(?:^|\/)app((?:\/[^/]+)*?)\/route\.[cm]?[jt]sx?$/;
const pagesRoute = /(?:^|\/)pages(\/api(?:\/.+?)??)(?:\/index)?\.[cm]?[jt]sx?$/;
const methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/** Next.js makes routes of files, by their place and their exports. */
export function nextRoutes(context: Context): RouteFact[] {
  const { file } = context;
  const inApp = appRoute.exec(file.path)?.[1];
  const folder = inApp ?? pagesRoute.exec(file.path)?.[1];
  if (folder === undefined) return [];

  // Folders in parentheses and after an at sign only group files.
  const path = folder.replace(/\/(\([^/]*\)|@[^/]*)/g, "") || "/";
  const router = { id: file.path, framework: "next", base: "" };
  const { names } = termAt(file, refs.module) as NamespaceTerm;

  return (inApp === undefined ? ["default"] : methods).flatMap((name) => {
    const ref = memberRef(names, name);
    if (ref === undefined) return [];

    const target = destinationsOf(context, file, ref).find(isSymbolOtherThanModule);
    const handler = target && { path: target.file.path, key: target.key };
    return [{ router, method: name === "default" ? anyMethod : name, path, handler }];
  });
}
