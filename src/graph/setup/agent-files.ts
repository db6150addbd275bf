import { parse as parseToml } from "smol-toml";
import { toolName } from "../queries/query.ts";
import { queries } from "../queries/table.ts";
import guidance from "./guidance.md?raw";
import { withItems, withoutItems, withoutProperty, withProperty } from "./json-text.ts";
import { hashMarkers, withBlock, withoutBlock } from "./marked-block.ts";

/** A file that tells an agent about trust. Both edits throw if the text cannot be understood. */
export interface AgentFile {
  path: string;
  /** What the file holds when it has nothing to say. */
  empty: string;
  add(text: string): string;
  remove(text: string): string;
}

const server = { command: "trust", args: ["serve", "--mcp"] };
const serverPath = ["mcpServers", "trust"];
const htmlMarkers = { start: "<!-- trust:start -->", end: "<!-- trust:end -->" };
const codexServer = `[mcp_servers.trust]\ncommand = "${server.command}"\nargs = ["${server.args.join('", "')}"]`;

const hook = (command: string): object => ({ hooks: [{ type: "command", command }] });

/** Lists in Claude Code's settings, with trust's items. Only the tools that read are approved in advance. */
const claudeLists: [string[], unknown[]][] = [
  [["permissions", "allow"], queries.map((query) => `mcp__trust__${toolName(query)}`)],
  [["hooks", "SessionStart"], [hook("trust status")]],
  [["hooks", "PostToolUse"], [{ matcher: "Edit|Write", ...hook("trust sync") }]],
];

export const agentFiles: AgentFile[] = [
  {
    path: ".mcp.json",
    empty: "{}\n",
    add: (text) => withProperty(text, serverPath, server),
    remove: (text) => withoutProperty(text, serverPath),
  },
  {
    path: ".claude/settings.json",
    empty: "{}\n",
    add: (text) => claudeLists.reduce((edited, [path, items]) => withItems(edited, path, items), text),
    remove: (text) => claudeLists.reduce((edited, [path, items]) => withoutItems(edited, path, items), text),
  },
  {
    path: ".codex/config.toml",
    empty: "",
    add: addCodexServer,
    remove: (text) => withoutBlock(text, hashMarkers),
  },
  {
    path: "AGENTS.md",
    empty: "",
    add: (text) => withBlock(text, htmlMarkers, guidance),
    remove: (text) => withoutBlock(text, htmlMarkers),
  },
];

/** A server that the user has named `trust` is left as it is. */
function addCodexServer(text: string): string {
  const { mcp_servers: servers = {} } = parseToml(withoutBlock(text, hashMarkers));
  if (Object.hasOwn(Object(servers), "trust")) return text;

  const edited = withBlock(text, hashMarkers, codexServer);
  // An inline `mcp_servers = { … }` cannot be added to, which parsing again shows.
  parseToml(edited);
  return edited;
}
