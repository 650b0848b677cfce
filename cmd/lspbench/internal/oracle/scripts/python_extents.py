"""Print the declarations of Python files and their lines, as ast gives them.

The one argument names a JSON list of files. The output maps each file to its
declarations, or to null if Python rejects the file.
"""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Target = ast.Name | ast.Attribute


class Extent(TypedDict):
    name: str
    kind: str
    line: int
    start: int
    end: int
    local: bool


@dataclass(frozen=True)
class Scope:
    """Where a node stands."""

    node: ast.AST
    # True inside a function, however deep.
    local: bool = False
    # The names that stand for the object of the method around, and that method's class.
    receivers: frozenset[str] = frozenset()
    receiver_class: Scope | None = None


@dataclass(frozen=True)
class Binding:
    """One place that gives a name a value."""

    name: str
    kind: str
    owner: Scope
    line: int
    start: int
    end: int


def last_line(node: ast.stmt | ast.expr | ast.pattern) -> int:
    return node.end_lineno or node.lineno


def new_instances(method: Function) -> Iterator[str]:
    """Yield the names that a __new__ method gives to the object it makes."""
    for node in ast.walk(method):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(attr="__new__"))):
                yield name


def scope_inside(node: Definition, outer: Scope) -> Scope:
    if isinstance(node, ast.ClassDef):
        return Scope(node, outer.local)
    parameters = [parameter.arg for parameter in node.args.posonlyargs + node.args.args]
    is_static = any(ast.unparse(decorator) == "staticmethod" for decorator in node.decorator_list)
    if not isinstance(outer.node, ast.ClassDef):
        return Scope(node, True, outer.receivers - set(parameters), outer.receiver_class)
    if node.name == "__new__":
        return Scope(node, True, frozenset([*parameters[:1], *new_instances(node)]), outer)
    return Scope(node, True, frozenset([] if is_static else parameters[:1]), outer)


def definition(node: Definition, scope: Scope) -> Binding:
    kind = "class" if isinstance(node, ast.ClassDef) else "function"
    start = min([node.lineno] + [decorator.lineno for decorator in node.decorator_list])
    return Binding(node.name, kind, scope, node.lineno, start, last_line(node))


def is_given_lambda(target: ast.expr, statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return target in statement.targets and isinstance(statement.value, ast.Lambda)
    return isinstance(statement, ast.AnnAssign) and isinstance(statement.value, ast.Lambda)


def assigned(target: Target, statement: ast.stmt, scope: Scope) -> Iterator[Binding]:
    """Yield the variable or field that a target binds, if it is one."""
    # The target of "for" or "with" does not own the block below it.
    whole = statement if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr) else target
    lines = last_line(target), whole.lineno, last_line(whole)
    if isinstance(target, ast.Attribute):
        if scope.receiver_class and ast.unparse(target.value) in scope.receivers:
            yield Binding(target.attr, "field", scope.receiver_class, *lines)
    elif is_given_lambda(target, statement):
        yield Binding(target.id, "lambda", scope, *lines)
    elif not isinstance(scope.node, Function):
        yield Binding(target.id, "variable", scope, *lines)


def captured(node: ast.AST, scope: Scope) -> Iterator[Binding]:
    """Yield the variable of "except E as name" or of a pattern, which ast keeps as a string."""
    if isinstance(node, ast.ExceptHandler) and node.name and node.type:
        name, line = node.name, last_line(node.type)
    elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
        name, line = node.name, last_line(node)
    else:
        return
    if not isinstance(scope.node, Function):
        yield Binding(name, "variable", scope, line, line, line)


def bindings(node: ast.AST, statement: ast.stmt, scope: Scope) -> Iterator[Binding]:
    if isinstance(node, ast.stmt):
        statement = node
    if isinstance(node, Definition):
        yield definition(node, scope)
        inside = scope_inside(node, scope)
        for child in node.body:
            yield from bindings(child, child, inside)
        return
    # The names in the first two are their own, and "x += 1" needs an earlier x.
    if isinstance(node, ast.Lambda | ast.comprehension | ast.AugAssign):
        return
    if isinstance(node, Target) and isinstance(node.ctx, ast.Store):
        yield from assigned(node, statement, scope)
    yield from captured(node, scope)
    for part in ast.iter_child_nodes(node):
        yield from bindings(part, statement, scope)


def declarations(module: ast.Module) -> Iterator[Extent]:
    """Yield every function and class, and the first binding of every other name."""
    top = Scope(module)
    found = [binding for node in module.body for binding in bindings(node, node, top)]
    # What a class's body binds comes before what its methods assign.
    found.sort(key=lambda binding: (binding.kind == "field", binding.line))
    bound: set[tuple[ast.AST, str]] = set()
    for binding in found:
        key = binding.owner.node, binding.name
        if binding.kind in ("function", "class") or key not in bound:
            yield Extent(
                name=binding.name,
                kind=binding.kind,
                line=binding.line,
                start=binding.start,
                end=binding.end,
                local=binding.owner.local,
            )
        bound.add(key)


def read(path: str) -> list[Extent] | None:
    try:
        module = ast.parse(Path(path).read_bytes())
    except SyntaxError:
        return None
    return list(declarations(module))


def main() -> None:
    paths = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    sys.stdout.write(json.dumps({path: read(path) for path in paths}))


if __name__ == "__main__":
    main()
