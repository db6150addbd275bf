import { posix } from "node:path";

/** The folder that holds a path. The project's root is the empty string. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function joinPath(...parts: string[]): string {
  const joined = posix.join(".", ...parts).replace(/\/$/, "");
  return joined === "." ? "" : joined;
}

/** The folders above a path, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder === "" ? [folder] : [folder, ...foldersAbove(folder)];
}
