/** The version that a version manager's file pins: its own (`.nvmrc`), or a line of `.tool-versions`. */
export function pinnedVersion(texts: Map<string, string>, files: string[], tool: string): string | undefined {
  const own = files.map((file) => /^\s*([^#\s]+)/m.exec(texts.get(file) ?? "")?.[1]).find(Boolean);
  return own ?? new RegExp(`^${tool}\\s+(\\S+)`, "m").exec(texts.get(".tool-versions") ?? "")?.[1];
}
