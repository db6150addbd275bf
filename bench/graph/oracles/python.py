"""Prints where pyright says the called name is defined, for a fixed random sample of a repository's calls."""

import ast
import json
import random
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse

SAMPLE = 3000
root = Path(sys.argv[1])
paths = subprocess.check_output(["git", "ls-files", "-z", "*.py"], cwd=root, text=True).split("\0")[:-1]
tracked = {str(root / path): path for path in paths}
server = subprocess.Popen(["pyright-langserver", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def request(method, params):
    send(id="ours", method=method, params=params)
    while True:
        length = int(server.stdout.readline().split(b":")[1])
        server.stdout.readline()
        reply = json.loads(server.stdout.read(length))
        if reply.get("id") == "ours":
            return reply.get("result")


@cache
def parsed(path):
    text = (root / path).read_text(errors="replace")
    try:
        return ast.parse(text), text.split("\n")
    except SyntaxError:
        return ast.parse(""), []


def name_position(path, node):
    """Where the last name of `a` or `a.b` starts."""
    name = getattr(node, "attr", None) or getattr(node, "id", None)
    if name:
        before = parsed(path)[1][node.end_lineno - 1].encode()[: node.end_col_offset].decode()
        return path, node.end_lineno, len(before) - len(name)


@cache
def declarations(path):
    """By line: what an assignment renames, and whether the line declares a symbol and not a local value."""
    renamed, symbols = {}, set()

    def visit(node, in_function):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            symbols.add(node.lineno)
            in_function = not isinstance(node, ast.ClassDef)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            target = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
            renamed[node.lineno] = name_position(path, node.value)
            if not in_function or isinstance(target, ast.Attribute):
                symbols.add(node.lineno)
        for child in ast.iter_child_nodes(node):
            visit(child, in_function)

    visit(parsed(path)[0], False)
    return renamed, symbols


@cache
def opened(path):
    document = {"uri": (root / path).as_uri(), "languageId": "python", "version": 1}
    send(method="textDocument/didOpen", params={"textDocument": {**document, "text": "\n".join(parsed(path)[1])}})
    return {"uri": document["uri"]}


def definitions(path, line, column):
    position = {"line": line - 1, "character": column}
    found = request("textDocument/definition", {"textDocument": opened(path), "position": position})
    return [(unquote(urlparse(one["uri"]).path), one["range"]["start"]["line"] + 1) for one in found or []]


def targets_of(places, depth=0):
    """The definitions in the repository, and those of whatever they rename."""
    for file, line in places:
        if file in tracked:
            yield {"file": tracked[file], "line": line}
            renamed = declarations(tracked[file])[0].get(line)
            if renamed and depth < 4:
                yield from targets_of(definitions(*renamed), depth + 1)


folders = [{"uri": root.as_uri(), "name": "root"}]
request("initialize", {"processId": None, "rootUri": root.as_uri(), "workspaceFolders": folders, "capabilities": {}})
send(method="initialized", params={})
analysis = {"autoSearchPaths": True, "typeCheckingMode": "off"}
send(method="workspace/didChangeConfiguration", params={"settings": {"python": {"analysis": analysis}}})

nodes = ((path, node) for path in paths for node in ast.walk(parsed(path)[0]) if isinstance(node, ast.Call))
calls = list(filter(None, (name_position(path, node.func) for path, node in nodes)))

for path, line, column in sorted(random.Random(1).sample(calls, min(SAMPLE, len(calls)))):
    places = definitions(path, line, column)
    is_wanted = any(file in tracked and at in declarations(tracked[file])[1] for file, at in places)
    answer = {"isKnown": bool(places), "isWanted": is_wanted, "targets": list(targets_of(places))}
    print(json.dumps({"file": path, "line": line, "column": column + 1, **answer}))

server.kill()
