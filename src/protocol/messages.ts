// The runner imports only types from here, which keeps zod out of its start-up.
import * as z from "zod";

/** What the controller asks. The runner trusts it, so these are types only. */
export interface Requests {
  /** Sets what every later command and scan uses. */
  configure: { env: Record<string, string>; path: string[]; ignore: string[] };
  /** The body is the next piece of a git pack. */
  objects: object;
  /** Makes the workspace equal a tree, after removing the `discard` paths. `from` is a tree that it equals now. */
  checkout: { tree: string; from?: string; tag?: string; discard: string[] };
  /** Lists the paths that differ from the tree, from `offset` on. Offset 0 scans anew. */
  changes: { offset: number };
  /** Leaves the untracked files that exist now out of later scans. */
  ignoreUntracked: object;
  exec: {
    command: string[];
    folder: string;
    env: Record<string, string>;
    timeoutMs: number;
    /** How many bytes of head and tail to return. Without it, all output is streamed. */
    keepBytes?: number;
  };
  read: { path: string; offset: number };
  write: { path: string; append: boolean };
  /** Opens a loopback port that leads to the egress proxy. */
  openProxy: object;
  /** Tells whether something listens on a loopback port. */
  probePort: { port: number };
}

export type Operation = keyof Requests;

export type ToRunner =
  | { [Name in Operation]: { type: Name; id: number; request: Requests[Name] } }[Operation]
  | { type: "heartbeat" }
  /** One piece of streamed output was consumed, so the runner may send another. */
  | { type: "consumed"; id: number };

const count = z.int().nonnegative();
const nothing = z.object({});

const changedPath = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), path: z.string(), size: count, executable: z.boolean() }),
  z.object({ kind: z.literal("link"), path: z.string(), target: z.string() }),
  z.object({ kind: z.literal("deleted"), path: z.string() }),
  /** A nested repository, or anything else that a snapshot cannot hold. */
  z.object({ kind: z.literal("other"), path: z.string() }),
]);
export type ChangedPath = z.infer<typeof changedPath>;

/** What the runner answers. It shares a container with hostile code, so every answer is checked. */
export const answers = {
  configure: nothing,
  objects: nothing,
  checkout: nothing,
  changes: z.object({ paths: z.array(changedPath), total: count }),
  ignoreUntracked: nothing,
  exec: z.object({
    outcome: z.enum(["exited", "timeout", "out_of_memory", "disk_full"]),
    status: z.int().min(0).max(255),
  }),
  read: z.object({ size: count }),
  write: nothing,
  openProxy: z.object({ port: z.int().min(1).max(65535) }),
  probePort: z.object({ open: z.boolean() }),
} satisfies Record<Operation, z.ZodType>;

export type Answer<Name extends Operation> = z.infer<(typeof answers)[Name]>;

export const fromRunner = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("answer"), id: count, answer: z.unknown() }),
  z.object({
    type: z.literal("failure"),
    id: count,
    code: z.string().max(40),
    message: z.string().max(2000),
  }),
  z.object({ type: z.literal("output"), id: count, stream: z.enum(["stdout", "stderr"]) }),
]);
export type FromRunner = z.infer<typeof fromRunner>;

/** The egress proxy asks a sandbox's controller about every connection. */
export const egressQuestion = z.object({ token: z.string(), host: z.string().max(255), port: z.int() });
export type EgressQuestion = z.infer<typeof egressQuestion>;
export type EgressDecision = { allow: true; upstream?: string } | { allow: false; reason: string };
