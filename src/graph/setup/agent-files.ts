import { isDeepStrictEqual } from "node:util";
import { parse as parseToml } from "smol-toml";
import { toolName } from "../queries/query.ts";
import { queries } from "../queries/table.ts";
import guidance from "./guidance.md?raw";
import { withItems, withoutItems, withoutValue, withProperty } from "./json-text.ts";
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
    remove: (text) => withoutValue(text, serverPath, server),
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
    remove: removeCodexServer,
  },
  {
    path: "AGENTS.md",
    empty: "",
    add: (text) => withBlock(text, htmlMarkers, guidance),
    remove: (text) => withoutBlock(text, htmlMarkers),
  },
];

/** A server that the user has named `trust`, or has edited, is left as it is. */
function addCodexServer(text: string): string {
  if (codexSettings(text).own !== undefined) return text;

  // An inline `mcp_servers = { … }` cannot be added to, which parsing again shows.
  return keepingOthers(text, withBlock(text, hashMarkers, codexServer));
}

function removeCodexServer(text: string): string {
  const edited = withoutBlock(text, hashMarkers);
  const isAsWritten = edited !== text && isDeepStrictEqual(codexSettings(text).own, server);
  return isAsWritten ? keepingOthers(text, edited) : text;
}

/** An editor of TOML may put a new table before the file's last comment, which is inside the block. */
function keepingOthers(text: string, edited: string): string {
  if (isDeepStrictEqual(codexSettings(text).others, codexSettings(edited).others)) return edited;
  throw new SyntaxError(`other settings stand between "${hashMarkers.start}" and "${hashMarkers.end}"`);
}

function codexSettings(text: string): { own: unknown; others: object } {
  const { mcp_servers: servers, ...settings } = structuredClone(parseToml(text));
  const { trust: own, ...otherServers } = Object(servers);
  return { own, others: { settings, otherServers } };
}
