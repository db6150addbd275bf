import { join } from "node:path";
import { beforeEach, vi } from "vitest";
import { Graph } from "../../src/graph/graph.ts";
import { exportEdges } from "../../src/graph/queries/export.ts";
import { workingTree } from "../../src/graph/working-tree.ts";
import { findProject } from "../../src/host/project.ts";
import { type Files, folderWith } from "../support/folders.ts";

// Each test has a TRUST_HOME of its own, which the CLI inherits.
beforeEach(() => {
  vi.stubEnv("TRUST_HOME", folderWith());
  return () => vi.unstubAllEnvs();
});

/** A graph of the folder with an index that nothing else uses. */
export function newGraph(root: string) {
  return new Graph(workingTree(findProject(root)), join(folderWith(), "graph.db"));
}

export function graphOf(files: Files) {
  return newGraph(folderWith(files));
}

export function allEdges(graph: Graph, minConfidence = 0.8) {
  return graph.use((database) => [...exportEdges(database, minConfidence)].flat());
}

/** The edges of one kind, each as `from -> file:to`. */
export async function edgesIn(files: Files, kind = "calls") {
  const edges = await allEdges(graphOf(files));
  return edges
    .filter((edge) => edge.kind === kind)
    .map(({ from, to }) => `${from.name} -> ${to.file}:${to.name}`);
}

export const shop = {
  "src/session.ts": `
/** Starts a session for a user. */
export function createSession(user: string) {
  return persist(user);
}

function persist(user: string) {
  return [user];
}
`,
  "src/auth.ts": `
import { createSession } from "./session";

export function validateCredentials(request: { user: string }) {
  return request.user;
}

export function loginHandler(request: { user: string }, audit: any) {
  audit.record(request);
  return createSession(validateCredentials(request));
}
`,
  "src/server.ts": `
import express from "express";
import { loginHandler } from "./auth";

const app = express();
app.post("/login", loginHandler);
`,
  "web/form.ts": `export const submit = () => fetch("/login", { method: "POST" });`,
  "test/auth.test.ts": `
import { loginHandler } from "../src/auth";

it("logs a user in", () => {
  loginHandler({ user: "a" }, null);
});
`,
};
