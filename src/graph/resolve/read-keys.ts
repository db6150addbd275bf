import { protocol, typeKey } from "../terms.ts";

// These name what a file's resolution has read, and what an edit has changed.

const inEveryModule = new Set(["default", typeKey("default"), typeKey("super"), protocol.wholeModule]);

/** A top-level name. The module is left out, so that one key covers a search through many. */
export function nameKey(path: string, name: string): string {
  return inEveryModule.has(name) ? `${path} ${name}` : name;
}

export function sharedKey(packageName: string, key: string): string {
  return `${packageName} ${key}`;
}

/** A module's list of whole re-exports. */
export function starsKey(path: string): string {
  return `${path} *`;
}

/** Anything at all in a file. */
export function fileKey(path: string): string {
  return `${path} /`;
}

/** FNV-1a. Two keys with one hash cost a needless resolution, and never a wrong answer. */
export function hashKey(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash;
}
