/** Which settings are rights, which a project can only request, and which are the user's alone. */

export type Tree = Record<string, unknown>;

export const userOnlyKeys = [
  "network.mirrors",
  "network.proxy",
  "network.ca_bundle",
  "registry",
  "cache_size",
  "idle",
];

const requestKeys = ["image", "services", "runtime", "limits", "include", "allow_protected", "network.allow"];

/** Takes the rights out of a project's `sandbox` section, and returns them by their dotted keys. */
export function takeRequests(sandbox: Tree): Tree {
  const hostVariables = Object.entries((sandbox.env ?? {}) as Tree).filter(([, value]) => isTree(value));
  const requests: Tree = {};

  for (const key of [...requestKeys, ...hostVariables.map(([name]) => `env.${name}`)]) {
    const path = key.split(".");
    const name = path.pop() ?? "";
    const parent = valueAt(sandbox, path);
    if (!isTree(parent) || parent[name] === undefined) continue;

    requests[`sandbox.${key}`] = parent[name];
    delete parent[name];
  }
  return requests;
}

export function valueAt(tree: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isTree(value) ? value[key] : undefined), tree);
}

export function isTree(value: unknown): value is Tree {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
