import * as z from "zod";
import { parseDuration, parseSize } from "../../host/units.ts";

function quantity(
  parse: (text: string) => number | undefined,
  error: string,
): z.ZodType<number, string | number> {
  return z
    .union([z.string(), z.number()], { error })
    .transform((value) => parse(String(value)))
    .pipe(z.number({ error }));
}

/** In bytes. */
export const size = quantity(parseSize, "expected a size such as 512MB or 4GB");

const durationError = "expected seconds, or a time such as 90s, 10m or 2h, up to 500h";

/** In seconds. Node's timers overflow past 24 days. */
export const duration = quantity(parseDuration, durationError).refine(
  (seconds) => seconds <= 500 * 3600,
  durationError,
);

/** People write a single item without the brackets. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodType<z.output<Item>[]>> {
  return z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item)).default([]);
}

export const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "expected the name of an environment variable");

export const httpUrl = z.url({ protocol: /^https?$/, error: "expected an http or https URL" });
