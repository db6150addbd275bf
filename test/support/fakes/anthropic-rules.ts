import { demand, isObject, sign, unknownField } from "./protocol.ts";
import type { Wire } from "./script.ts";

export const longestReply = 64_000;

const requestFields = [
  "model",
  "max_tokens",
  "messages",
  "system",
  "tools",
  "thinking",
  "stream",
  "cache_control",
];
const blockFields: Record<string, string[]> = {
  text: ["text", "citations"],
  thinking: ["thinking", "signature"],
  tool_use: ["id", "name", "input", "caller"],
  tool_result: ["tool_use_id", "content", "is_error"],
};

export function blocksOf(content: Wire = []): Wire[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** What a reply at `index` is bound to: the model, and everything before it but cache marks. */
export function prefixOf(body: Wire, index: number) {
  const plain = (content: Wire) => blocksOf(content).map(({ cache_control: _, ...block }) => block);
  const earlier = body.messages.slice(0, index).map(({ role, content }: Wire) => [role, plain(content)]);
  return sign(body.model, plain(body.system), body.tools ?? [], earlier);
}

export function checkRequest(body: Wire) {
  const extra = unknownField(body, requestFields);
  demand(!extra, `${extra}: Extra inputs are not permitted`);
  demand(body.stream === true, "stream: a request this long must be streamed");
  demand(body.max_tokens > 0 && body.max_tokens <= longestReply, "max_tokens: out of range for this model");
  demand(!body.thinking || body.thinking.type === "adaptive", "thinking.type: not supported for this model");
  demand(
    !/(?<!\\)(\\\\)*\\ud[89a-f]/.test(JSON.stringify(body)),
    "The request body is not valid JSON: lone surrogate",
  );

  for (const block of blocksOf(body.system)) checkBlock(block, "system");
  checkTools(body.tools ?? []);

  demand(body.messages?.[0]?.role === "user", "messages: the first message must use the user role");
  demand(body.messages.at(-1).role === "user", "messages: this model does not support prefill");
  for (const index of body.messages.keys()) checkMessage(body, index);

  const ids = body.messages.flatMap((message: Wire) => idsIn(message, "tool_use"));
  demand(new Set(ids).size === ids.length, "messages: `tool_use` ids must be unique");
}

function checkTools(tools: Wire[]) {
  demand(new Set(tools.map((tool) => tool.name)).size === tools.length, "tools: Tool names must be unique");

  for (const { name, input_schema: schema } of tools) {
    demand(/^[\w-]{1,128}$/.test(name), "tools.name: String should match pattern");
    demand(schema?.type === "object", "tools.input_schema.type: Input should be 'object'");
    demand(!(schema.anyOf || schema.oneOf || schema.allOf), "tools.input_schema: no union at the top level");
  }
}

function checkMessage(body: Wire, index: number) {
  const where = `messages.${index}`;
  const blocks = blocksOf(body.messages[index].content);
  demand(blocks.length > 0, `${where}: all messages must have non-empty content`);
  for (const block of blocks) checkBlock(block, where);

  const asked = idsIn(body.messages[index - 1], "tool_use").sort();
  const answered = idsIn(body.messages[index], "tool_result").sort();
  demand(
    String(asked) === String(answered),
    `${where}: each \`tool_use\` needs one \`tool_result\` right after it`,
  );
  demand(
    blocks.slice(0, answered.length).every((block) => block.type === "tool_result"),
    `${where}: \`tool_result\` blocks must come first`,
  );

  if (body.messages[index].role === "assistant") checkThinking(blocks, prefixOf(body, index), where);
}

function checkBlock(block: Wire, where: string) {
  demand(block.type in blockFields, `${where}: unknown block type ${block.type}`);
  const extra = unknownField(block, ["type", "cache_control", ...blockFields[block.type]]);
  demand(!extra, `${where}.${extra}: Extra inputs are not permitted`);

  if (block.type === "text") demand(block.text.trim(), `${where}: text content blocks must be non-empty`);
  if (block.is_error)
    demand(block.content?.length, `${where}: content cannot be empty if \`is_error\` is true`);
  if (block.type === "tool_use") {
    demand(/^[\w-]+$/.test(block.id), `${where}.tool_use.id: String should match pattern`);
    demand(isObject(block.input), `${where}.tool_use.input: Input should be a valid dictionary`);
  }
}

function checkThinking(blocks: Wire[], prefix: string, where: string) {
  // The ids of this fake's own calls show that the turn had a thinking block.
  const hadThinking = blocks.some((block) => block.id?.startsWith("toolu_thought_"));
  demand(
    !hadThinking || blocks[0].type === "thinking",
    `${where}: the turn must start with its thinking block`,
  );
  demand(blocks.at(-1).type !== "thinking", `${where}: the final block cannot be \`thinking\``);

  for (const { thinking, signature } of blocks.filter((block) => block.type === "thinking")) {
    demand(signature === sign(prefix, thinking), `${where}: Invalid \`signature\` in \`thinking\` block`);
  }
}

function idsIn(message: Wire, type: string): string[] {
  const blocks = blocksOf(message?.content).filter((block) => block.type === type);
  return blocks.map((block) => block.id ?? block.tool_use_id);
}
