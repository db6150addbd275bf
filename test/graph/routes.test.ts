import { expect, it } from "vitest";
import { ask } from "../../src/graph/queries/query.ts";
import { routes } from "../../src/graph/queries/routes.ts";
import type { Files } from "../support/folders.ts";
import { graphOf } from "./projects.ts";

async function routesIn(files: Files) {
  const answer = await ask(graphOf(files), routes, {});
  return answer.routes.map(({ method, path, handler, consumers }) =>
    [`${method} ${path} ${handler?.name}`, ...consumers.map(({ from }) => from.name)].join(" <- "),
  );
}

it("finds Express routes under their mounts, and nothing that only looks like one", async () => {
  const found = await routesIn({
    "app.js": `const express = require("express"); const app = express();
      app.use("/api/users", auth, require("./users")); app.get("view engine"); new Map().get("/cache", () => {});`,
    "users.js": `const router = require("express").Router(); function list() {} function create() {}
      router.route("/").get(list).post(wrap(create)); router.delete("/:id", (req, res) => {}); module.exports = router;`,
  });
  expect(found).toEqual([
    "GET /api/users list",
    "POST /api/users create",
    "DELETE /api/users/:id DELETE /:id handler",
  ]);
});

it("finds Fastify routes in registered plugins", async () => {
  const found = await routesIn({
    "app.ts": `import Fastify from "fastify"; import items from "./items"; function ping() {}
      const app = Fastify(); app.register(items, { prefix: "/v1" });
      app.route({ method: ["GET", "HEAD"], url: "/ping", handler: ping });`,
    "items.js": `function list() {} export default async function (server) { server.get("/items", {}, list); }`,
  });
  expect(found).toEqual(["GET /ping ping", "HEAD /ping ping", "GET /v1/items list"]);
});

it("finds Hono routes through chains, base paths and sub-apps", async () => {
  const found = await routesIn({
    "app.ts": `import { Hono } from "hono"; function list() {} function put() {}
      const books = new Hono().get("/", list).on("PUT", "/:id", put);
      new Hono().basePath("/api").route("/books", books);`,
  });
  expect(found).toEqual(["GET /api/books list", "PUT /api/books/:id put"]);
});

it("finds Next.js routes by their files", async () => {
  const found = await routesIn({
    "src/app/(shop)/api/items/[id]/route.ts":
      "export async function GET() {}\nexport const DELETE = () => {};",
    "src/pages/api/hello/index.ts": "export default function hello() {}",
  });
  expect(found).toEqual(["GET /api/items/[id] GET", "DELETE /api/items/[id] DELETE", "ANY /api/hello hello"]);
});

it("finds Flask and FastAPI routes with their prefixes", async () => {
  const found = await routesIn({
    "auth.py": `from flask import Blueprint, Flask
bp = Blueprint("auth", __name__, url_prefix="/old")
@bp.route("/login", methods=["GET", "POST"])
def login(): ...
Flask(__name__).register_blueprint(bp, url_prefix="/auth")
`,
    "items.py": `import fastapi\nrouter = fastapi.APIRouter(prefix="/items")\n@router.get("/{id}")\nasync def read(id): ...\n`,
    "main.py": `from fastapi import FastAPI\nimport items\nAPI = "/v1"\napp = FastAPI()\napp.include_router(items.router, prefix=API)\n`,
  });
  expect(found).toEqual(["GET /auth/login login", "POST /auth/login login", "GET /v1/items/{id} read"]);
});

it("ties fetch and axios calls to the most specific route with their method, across languages", async () => {
  const found = await routesIn({
    "api.py": `from flask import Flask
app = Flask(__name__)
@app.get("/api/users/<id>")
def one(id): ...
@app.get("/api/users/me")
def me(): ...
@app.post("/api/users")
def create(): ...
`,
    "web.ts": `import axios from "axios"; const client = axios.create({ baseURL: "/api" }); const BASE = "/api";
      const byId = (id: string) => fetch(\`\${BASE}/users/\${id}?full=1\`);
      const mine = () => client.get("/users/me");
      const add = () => axios({ url: "/api/users", method: "post" });
      const wrongMethod = () => fetch("/api/users");
      const elsewhere = () => fetch("https://example.com/api/users/me");`,
  });
  expect(found).toEqual([
    "GET /api/users/<id> one <- byId",
    "GET /api/users/me me <- mine",
    "POST /api/users create <- add",
  ]);
});

it("ties a request to no route that its method, base address or path rules out or leaves open", async () => {
  const found = await routesIn({
    "api.py": `import httpx, requests
from flask import Flask
app = Flask(__name__)
@app.get("/")
def home(): ...
@app.get("/<slug>")
def page(slug): ...
@app.get("/api/users")
def users(): ...
@app.post("/api/users")
def create(): ...
def by_verb(): requests.request("POST", "http://localhost/api/users")
def elsewhere():
    with httpx.Client(base_url="https://example.com") as client:
        client.get("/api/users")
`,
    "web.js": `import axios from "axios"; const client = axios.create({ baseURL: "/api" });
      const based = () => client.get("/users");
      const absolute = () => client.get("https://example.com");
      const anyPath = (base, path) => fetch(\`\${base}/\${path}\`);
      const anyLocal = (path) => fetch(\`http://localhost:3000\${path}\`);
      const anyMethod = (options) => fetch("/api/users", options);
      const spread = (options) => fetch("/api/users", { ...options });`,
  });
  expect(found).toEqual([
    "GET / home",
    "GET /<slug> page",
    "GET /api/users users <- based",
    "POST /api/users create <- by_verb",
  ]);
});

it("does not take an untyped client's request body for a handler", async () => {
  const found = await routesIn({
    "web.js": `function body() { return { count: 1 }; } function save(api) { api.post("/orders", body()); }`,
  });
  expect(found).toEqual([]);
});
