"""Print what a person might rename or delete in Python files, as ast gives it.

The one argument names a JSON list of files. The output maps each file to its
functions, methods, classes, fields, constants and parameters.
"""

from __future__ import annotations

import ast
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

Function = ast.FunctionDef | ast.AsyncFunctionDef
RECEIVERS = ("self", "cls")


class Target(TypedDict):
    name: str
    kind: str
    line: int
    column: int


def is_assigned(node: ast.Name | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store)


def is_on_receiver(node: ast.Attribute) -> bool:
    return isinstance(node.value, ast.Name) and node.value.id in RECEIVERS


def name_and_kind(node: ast.AST, scope: ast.AST) -> tuple[str, str] | None:
    """Say what a node declares, given the module, class or function around it."""
    in_class = isinstance(scope, ast.ClassDef)
    in_constructor = isinstance(scope, ast.FunctionDef) and scope.name == "__init__"
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return node.name, "method" if in_class else "function"
        case ast.ClassDef():
            return node.name, "class"
        case ast.arg() if node.arg not in RECEIVERS:
            return node.arg, "parameter"
        case ast.Name() if is_assigned(node) and in_class:
            return node.id, "field"
        case ast.Name() if is_assigned(node) and isinstance(scope, ast.Module):
            return node.id, "constant"
        case ast.Attribute() if is_assigned(node) and in_constructor and is_on_receiver(node):
            return node.attr, "field"
    return None


def column_of(name: str, node: ast.stmt | ast.expr | ast.arg, lines: list[bytes]) -> int:
    """Find a name on its node's first line. ast counts bytes, and columns count characters."""
    line = lines[node.lineno - 1]
    word = re.compile(rb"\b" + name.encode() + rb"\b").search(line, node.col_offset)
    if word is None:
        raise ValueError(f"{name} is not on line {node.lineno}")
    return len(line[: word.start()].decode()) + 1


def targets(parent: ast.AST, scope: ast.AST, lines: list[bytes]) -> Iterator[Target]:
    for node in ast.iter_child_nodes(parent):
        declared = name_and_kind(node, scope)
        if declared and isinstance(node, ast.stmt | ast.expr | ast.arg):
            name, kind = declared
            column = column_of(name, node, lines)
            yield {"name": name, "kind": kind, "line": node.lineno, "column": column}
        opens_scope = isinstance(node, Function | ast.ClassDef | ast.Lambda | ast.comprehension)
        yield from targets(node, node if opens_scope else scope, lines)


def main() -> None:
    found = {}
    for file in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")):
        source = Path(file).read_bytes()
        module = ast.parse(source)
        found[file] = list(targets(module, module, source.splitlines()))
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
