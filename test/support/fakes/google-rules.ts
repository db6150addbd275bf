import { demand, isObject, sign, unknownField } from "./protocol.ts";
import type { Wire } from "./script.ts";

const requestFields = ["contents", "systemInstruction", "tools", "toolConfig", "generationConfig"];
const partFields = ["text", "thought", "thoughtSignature", "functionCall", "functionResponse"];
const foreignSignature = "skip_thought_signature_validator";

/** A signature holds for one model, one place in one conversation, and one part. */
export function signatureOf(model: string, earlier: Wire[], { thoughtSignature: _, ...part }: Wire) {
  return sign(model, earlier, part);
}

export function partsWith(field: string, content: Wire): Wire[] {
  return (content?.parts ?? []).filter((part: Wire) => part[field]);
}

export function checkRequest(model: string, body: Wire) {
  const extra = unknownField(body, requestFields);
  demand(!extra, `Invalid JSON payload received. Unknown name "${extra}"`);

  for (const part of body.systemInstruction?.parts ?? []) checkPart(part, "system_instruction");
  for (const tool of body.tools ?? []) checkTool(tool);

  demand(body.contents?.length, "contents is not specified");
  demand(body.contents.at(-1).role === "user", "Requests ending with a model turn are not supported.");
  for (const index of body.contents.keys()) checkContent(model, body.contents, index);
}

function checkTool({ functionDeclarations }: Wire) {
  demand(functionDeclarations?.length, "tools: required one_of 'tool_type' must have one initialized field");

  for (const { name, parameters, parametersJsonSchema } of functionDeclarations) {
    demand(/^[a-z_][\w.:-]{0,127}$/i.test(name), "function_declarations.name: Invalid function name");
    // `parameters` takes a subset of OpenAPI, which is less than zod writes.
    const foreign = /"(\$schema|\$ref|additionalProperties|const)":/.exec(JSON.stringify(parameters ?? {}));
    demand(!foreign, `Unknown name "${foreign?.[1]}" at 'function_declarations.parameters'`);
    demand(!parametersJsonSchema || parametersJsonSchema.type === "object", "parameters must be an object");
  }
}

function checkContent(model: string, contents: Wire[], index: number) {
  const content = contents[index];
  const where = `contents[${index}]`;
  demand(["user", "model"].includes(content.role), `${where}: Please use a valid role: user, model.`);
  demand(content.parts?.length, `${where}.parts must not be empty.`);

  for (const part of content.parts) {
    checkPart(part, where);
    const valid = [undefined, foreignSignature];
    demand(
      valid.includes(part.thoughtSignature) ||
        part.thoughtSignature === signatureOf(model, contents.slice(0, index), part),
      "Corrupted thought signature.",
    );
  }

  const [firstCall] = partsWith("functionCall", content);
  demand(!firstCall || firstCall.thoughtSignature, `${where}: Function call is missing a thought_signature`);
  demand(
    !firstCall || contents[index - 1]?.role === "user",
    `${where}: a function call must follow a user turn`,
  );

  const keys = (field: string, turn: Wire) =>
    partsWith(field, turn).map((part) => [part[field].id, part[field].name]);
  demand(
    String(keys("functionCall", contents[index - 1])) === String(keys("functionResponse", content)),
    `${where}: the function responses must match the function calls of the turn before`,
  );
}

function checkPart(part: Wire, where: string) {
  const extra = unknownField(part, partFields);
  demand(!extra, `Unknown name "${extra}" at '${where}.parts'`);
  demand(
    part.text || part.functionCall || part.functionResponse || part.thoughtSignature,
    `${where}.parts: required oneof field 'data' must have one initialized field`,
  );

  const struct = part.functionCall?.args ?? part.functionResponse?.response ?? {};
  demand(isObject(struct), `Invalid value at '${where}.parts' (google.protobuf.Struct)`);
}
