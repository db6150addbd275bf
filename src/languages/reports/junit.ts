import { XMLParser } from "fast-xml-parser";
import * as z from "zod";

export interface JunitCase {
  name: string;
  className: string;
  file?: string;
  outcome: "passed" | "failed" | "error" | "skipped";
  message?: string;
}

const details = z.array(z.looseObject({ "@message": z.string().optional(), "#text": z.string().optional() }));

const testCase = z.object({
  "@name": z.string(),
  "@classname": z.string().default(""),
  "@file": z.string().optional(),
  failure: details.optional(),
  error: details.optional(),
  skipped: details.optional(),
});

const suite = z.object({
  testcase: z.array(testCase).default([]),
  get testsuite(): z.ZodOptional<z.ZodArray<typeof suite>> {
    return z.array(suite).optional();
  },
});

const document = z.union([
  z.object({ testsuites: z.array(suite) }).transform(({ testsuites }) => testsuites),
  z.object({ testsuite: z.array(suite) }).transform(({ testsuite }) => testsuite),
]);

/** Reads JUnit XML. Throws when it is cut short. */
export function readJunit(text: string): JunitCase[] {
  if (/<!ENTITY/.test(text)) throw new Error("A test report defines no XML entities.");

  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    parseTagValue: false,
    trimValues: false,
    alwaysCreateTextNode: true,
    htmlEntities: true,
    processEntities: { enabled: true, maxTotalExpansions: Infinity, maxExpandedLength: Infinity },
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  return document.parse(parser.parse(text, true)).flatMap(casesOf);
}

function casesOf({ testcase, testsuite = [] }: z.infer<typeof suite>): JunitCase[] {
  return [...testcase.map(toCase), ...testsuite.flatMap(casesOf)];
}

function toCase({ failure, error, skipped, ...attributes }: z.infer<typeof testCase>): JunitCase {
  const detail = (failure ?? error)?.[0];
  return {
    name: attributes["@name"],
    className: attributes["@classname"],
    file: attributes["@file"],
    outcome: failure ? "failed" : error ? "error" : skipped ? "skipped" : "passed",
    message: detail && (detail["#text"]?.trim() || detail["@message"]),
  };
}
