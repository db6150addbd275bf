import { explain } from "./explain.ts";
import { files } from "./files.ts";
import { find } from "./find.ts";
import { impact } from "./impact.ts";
import type { Query } from "./query.ts";
import { routes } from "./routes.ts";
import { show } from "./show.ts";
import { status } from "./status.ts";
import { trace } from "./trace.ts";

/** The queries that are offered as tools. */
export const queries: Query[] = [status, files, find, show, trace, explain, impact, routes];
