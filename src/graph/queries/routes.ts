import * as z from "zod";
import { Budget } from "./budget.ts";
import { defineQuery } from "./query.ts";
import { edge, limit, minConfidence, omitted, place } from "./schemas.ts";
import { evidenceText, omittedText, paragraphs, placeText } from "./text.ts";
import { GraphView } from "./view.ts";

const mostConsumers = 10;

const route = z.object({
  method: z.string(),
  path: z.string(),
  file: z.string(),
  line: z.number(),
  handler: place.nullable(),
  consumers: z.array(edge),
});

export const routes = defineQuery({
  name: "routes",
  description: "List the HTTP routes with their handlers, and the code that sends requests to them.",
  input: z.strictObject({
    containing: z.string().default("").describe("Only routes whose method and path hold this text."),
    limit: limit(100),
    minConfidence,
  }),
  output: z.object({ routes: z.array(route), omitted }),

  run(database, input) {
    const view = new GraphView(database, input.minConfidence);
    const budget = new Budget(input.limit);
    const found = view
      .symbolsWhere("kind = 'route' AND instr(name, ?)", input.containing)
      .sort((a, b) => a.test - b.test);

    const listed = budget.take("routes", found).map(({ id, name, shortName, path, line }) => {
      const [handler] = view.edgesFrom(id).map(({ target }) => view.place(target));
      const consumers = budget
        .take(`consumers of ${shortName}`, view.edgesTo(id), mostConsumers)
        .map((row) => view.edge(row));
      const method = name.slice(0, name.indexOf(" "));
      return { method, path: shortName, file: path, line, handler: handler ?? null, consumers };
    });
    return { routes: listed, omitted: budget.omitted };
  },

  render(result) {
    const lines = result.routes.flatMap(({ method, path, file, line, handler, consumers }) => [
      `${method} ${path}  ${file}:${line}`,
      `  -> ${handler ? placeText(handler) : "a handler that could not be resolved"}`,
      ...consumers.map((consumer) => `  <- ${consumer.from.name}  ${evidenceText(consumer)}`),
    ]);
    return paragraphs(lines.length > 0 ? lines : ["No routes were found."], omittedText(result.omitted));
  },
});
