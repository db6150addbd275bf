import type { BindingIdentifier, Node } from "oxc-parser";
import { protocol, type Ref, refs } from "../../terms.ts";
import { readExpression } from "./expressions.ts";
import type { Reader } from "./reader.ts";
import { keyName } from "./syntax.ts";

/** Makes the declaration of one name in a pattern. `isProperty` is set for `{ name }`. */
export type Declare = (name: BindingIdentifier, value: Ref, isProperty: boolean) => Ref;

/** Binds each name in a pattern to its part of the value. */
export function bindPattern(reader: Reader, pattern: Node, value: Ref, declare?: Declare): void {
  const { out } = reader;
  const part = (whole: Ref, name: string): Ref => (whole === refs.unknown ? whole : out.member(whole, name));

  function bind(node: Node, whole: Ref, isProperty: boolean): void {
    switch (node.type) {
      case "Identifier": {
        const plain = (): Ref => (isProperty && whole !== refs.unknown ? out.alias(whole) : out.local(whole));
        reader.bind(node.name, declare?.(node as BindingIdentifier, whole, isProperty) ?? plain());
        break;
      }
      case "AssignmentPattern": {
        const fallback = readExpression(reader, node.right, whole);
        if (whole === refs.unknown) bind(node.left, fallback, false);
        else bind(node.left, whole, isProperty);
        break;
      }
      case "RestElement":
        bind(node.argument, whole, false);
        break;
      case "ObjectPattern":
        for (const property of node.properties) {
          if (property.type === "RestElement") bind(property, whole, false);
          else {
            if (property.computed) readExpression(reader, property.key);
            bind(
              property.value,
              part(whole, keyName(property.key, property.computed) ?? protocol.index),
              true,
            );
          }
        }
        break;
      case "ArrayPattern":
        for (const [position, element] of node.elements.entries()) {
          if (element)
            bind(element, element.type === "RestElement" ? whole : part(whole, `${position}`), false);
        }
        break;
    }
  }

  bind(pattern, value, false);
}
