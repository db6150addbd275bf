"""Prints what jedi says the called name means, for a fixed random sample of a repository's calls."""

import ast
import json
import random
import subprocess
import sys
from pathlib import Path

import jedi

SAMPLE = 2500
root = Path(sys.argv[1])
paths = subprocess.check_output(["git", "ls-files", "-z", "*.py"], cwd=root, text=True).split("\0")[:-1]
tracked = {root / path for path in paths}
project = jedi.Project(root, added_sys_path=[str(root / "src")])

# Guessing a parameter's type from its callers is not part of the reference.
jedi.settings.dynamic_params = False


def calls_in(path):
    text = (root / path).read_text(errors="replace")
    lines = text.split("\n")
    try:
        tree = ast.parse(text)
    except SyntaxError:
        return

    for node in ast.walk(tree):
        callee = getattr(node, "func", None)
        name = getattr(callee, "attr", None) or getattr(callee, "id", None)
        if name:
            end = len(lines[callee.end_lineno - 1].encode()[: callee.end_col_offset].decode())
            yield path, callee.end_lineno, end - len(name)


def is_wanted(name):
    """A parameter or a function's own variable is no symbol."""
    if name.module_path not in tracked or name.type == "param":
        return False
    return name.type != "statement" or name.parent().type != "function" or "self." in name.description


calls = [call for path in paths for call in calls_in(path)]
scripts = {}

for path, line, column in sorted(random.Random(1).sample(calls, min(SAMPLE, len(calls)))):
    if path not in scripts:
        scripts = {path: jedi.Script(path=root / path, project=project)}
    try:
        declared = scripts[path].goto(line, column, follow_imports=True)
        is_alias = any(name.type == "statement" for name in declared)
        aliased = scripts[path].infer(line, column) if is_alias else []
    except Exception:
        declared = aliased = []

    targets = [
        {"file": str(name.module_path.relative_to(root)), "line": name.line}
        for name in declared + aliased
        if name.module_path in tracked
    ]
    answer = {"isKnown": bool(declared), "isWanted": any(map(is_wanted, declared)), "targets": targets}
    print(json.dumps({"file": path, "line": line, "column": column + 1, **answer}))
