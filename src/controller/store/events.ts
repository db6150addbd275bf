import type { Usage } from "../providers/model.ts";

/** What happened in a run, in order. Progress is shown from these, live and afterwards. */
export type RunEvent =
  | { type: "stage"; stage: string; attempt: number }
  | { type: "reply"; model: string; text: string; usage: Usage }
  | { type: "tool"; name: string; subject: string; isError: boolean }
  | { type: "note"; text: string };
