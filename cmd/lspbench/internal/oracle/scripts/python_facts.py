"""Print the symbols of a Python tree and their uses, as the oracle's JSON facts.

Names are resolved by Python's scoping and import rules alone. There is no type
inference: an attribute is resolved only on a module, a class, self, cls or super().
"""

from __future__ import annotations

import ast
import json
import posixpath
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
IMPORT_ROOTS = ("", "src")
UNRESOLVED = -1
# Forward references and __all__ are strings that checkers read as code.
CODE_LIKE = re.compile(r"[\w.]+((?:[\[|,]| \|)[\w.\[\]|, ]*)?")


class Opaque(Enum):
    UNSURE = "could be anything"
    VALUE = "a variable: no listed symbol, but its attributes could be"
    FOREIGN = "imported from outside the tree"


@dataclass(eq=False)
class Scope:
    path: str
    node: ast.AST
    parent: Scope | None
    names: dict[str, list[Meaning | Import]] = field(default_factory=dict)
    stars: list[Import] = field(default_factory=list)
    outer: set[str] = field(default_factory=set)  # declared global or nonlocal


@dataclass(eq=False)
class Definition:
    node: Function | ast.ClassDef
    owner: Scope
    body: Scope
    index: int


@dataclass(frozen=True)
class Module:
    stem: str  # its path, without .py or /__init__.py


@dataclass(frozen=True)
class Instance:
    of: Scope


@dataclass(frozen=True)
class Import:
    module: Module | Opaque
    name: str


Meaning = Definition | Module | Instance | Opaque


def decorators(node: Function | ast.ClassDef) -> set[str]:
    return {ast.unparse(d).rpartition(".")[2] for d in node.decorator_list}


class Tree:
    """The scopes of every file, and name resolution over them."""

    def __init__(self, paths: list[str]) -> None:
        self.modules: dict[str, Scope] = {}
        self.definitions: dict[ast.AST, Definition] = {}
        self.nodes: list[tuple[ast.AST, Scope]] = []
        self.stems: set[str] = set()
        for path in paths:
            stem = path.rpartition(".")[0]
            while stem:
                self.stems.add(stem)
                stem = posixpath.dirname(stem)
        self.basenames = {posixpath.basename(stem) for stem in self.stems}
        for path in paths:
            if not path.endswith(".py"):
                continue
            try:
                node = ast.parse(Path(path).read_bytes())
            except (SyntaxError, ValueError):
                continue  # an unlisted file counts as unsure throughout
            scope = Scope(path, node, None)
            self.modules[path.removesuffix(".py").removesuffix("/__init__")] = scope
            self.bind(node, scope)

    def find_module(self, name: str, level: int, importer: str) -> Module | Opaque:
        parts = name.split(".") if name else []
        roots = ["/".join(importer.split("/")[:-level])] if level else IMPORT_ROOTS
        for root in roots:
            if (stem := posixpath.join(root, *parts)) in self.stems:
                return Module(stem)
        # Some other entry of sys.path could still lead into the tree.
        nearby = level or parts[0] in self.basenames
        if nearby and (level or parts[0] not in sys.stdlib_module_names):
            return Opaque.UNSURE
        return Opaque.FOREIGN

    def bind(self, node: ast.AST, scope: Scope) -> None:
        """Record node with its scope, and whatever it binds there."""
        self.nodes.append((node, scope))
        if isinstance(node, Function | ast.ClassDef | ast.Lambda):
            self.bind_definition(node, scope)
            return
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, Comprehension):
            first = node.generators[0]
            self.bind(first.iter, scope)
            children = [c for c in children if c is not first]
            children += [first.target, *first.ifs]
            scope = Scope(scope.path, node, scope)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            scope.outer.update(node.names)
        for name, meaning in self.bindings(node, scope):
            if name == "*" and isinstance(meaning, Import):
                scope.stars.append(meaning)
            else:
                scope.names.setdefault(name, []).append(meaning)
        for child in children:
            self.bind(child, scope)

    def bindings(self, node: ast.AST, scope: Scope) -> Iterator[tuple[str, Meaning | Import]]:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id, Opaque.VALUE
        elif isinstance(node, ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
            if node.name:
                yield node.name, Opaque.VALUE
        elif isinstance(node, ast.Import):
            for alias in node.names:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or name, self.find_module(name, 0, scope.path)
        elif isinstance(node, ast.ImportFrom):
            module = self.find_module(node.module or "", node.level, scope.path)
            for alias in node.names:
                yield alias.asname or alias.name, Import(module, alias.name)

    def bind_definition(self, node: Function | ast.ClassDef | ast.Lambda, scope: Scope) -> None:
        inner = Scope(scope.path, node, scope)
        if not isinstance(node, ast.Lambda):
            definition = Definition(node, scope, inner, len(self.definitions))
            self.definitions[node] = definition
            scope.names.setdefault(node.name, []).append(definition)
        if not isinstance(node, ast.ClassDef):
            args = node.args
            positional = args.posonlyargs + args.args
            for arg in [*positional, *args.kwonlyargs, args.vararg, args.kwarg]:
                if arg:
                    inner.names[arg.arg] = [Opaque.VALUE]
            if (
                positional
                and isinstance(node, Function)
                and isinstance(scope.node, ast.ClassDef)
                and not positional[0].annotation
                and "staticmethod" not in decorators(node)
            ):
                inner.names[positional[0].arg] = [Instance(scope)]
        body = {node.body} if isinstance(node, ast.Lambda) else set(node.body)
        for child in ast.iter_child_nodes(node):
            self.bind(child, inner if child in body else scope)

    def own(self, scope: Scope, name: str, depth: int) -> Meaning | None:
        """Resolve a name in one scope. Bindings that disagree make it unsure."""
        if depth > 20:  # an import cycle
            return Opaque.UNSURE
        meanings: set[Meaning] = set()
        for bound in scope.names.get(name, []):
            if isinstance(bound, Import):
                meanings.add(self.imported(bound, scope, depth + 1))
            else:
                meanings.add(bound)
        if not meanings:
            for star in scope.stars:
                if self.member(star.module, name, depth + 5) is not None:
                    return Opaque.UNSURE  # depends on __all__, which may be computed
            return None
        return meanings.pop() if len(meanings) == 1 else Opaque.UNSURE

    def imported(self, entry: Import, importer: Scope, depth: int) -> Meaning:
        module, name = entry.module, entry.name
        if isinstance(module, Module) and self.modules.get(module.stem) is importer:
            stem = f"{module.stem}/{name}"  # "from . import x" in __init__.py
            return Module(stem) if stem in self.stems else Opaque.UNSURE
        if module is Opaque.FOREIGN:
            return module
        return self.member(module, name, depth) or Opaque.UNSURE

    def lookup(self, scope: Scope, name: str) -> tuple[Meaning, Scope | None]:
        """Resolve a bare name, and say which scope binds it."""
        current: Scope | None = scope
        while current:
            is_class = isinstance(current.node, ast.ClassDef)
            if name in current.outer:
                return Opaque.UNSURE, None
            if current is scope or not is_class:
                meaning = self.own(current, name, 0)
                if meaning is Opaque.VALUE and is_class:
                    return Opaque.UNSURE, None  # "x = x" reads the outer x
                if meaning is not None:
                    return meaning, current
            current = current.parent
        return Opaque.FOREIGN, None

    def evaluate(self, node: ast.expr, scope: Scope) -> Meaning:
        if isinstance(node, ast.Name):
            return self.lookup(scope, node.id)[0]
        if not isinstance(node, ast.Attribute):
            return Opaque.UNSURE
        receiver = node.value
        if isinstance(receiver, ast.Call) and ast.unparse(receiver) == "super()":
            cls = scope.parent
            if cls and isinstance(cls.node, ast.ClassDef):
                return self.inherited(cls, node.attr, 0) or Opaque.UNSURE
        return self.member(self.evaluate(receiver, scope), node.attr, 0) or Opaque.UNSURE

    def member(self, owner: Meaning, name: str, depth: int) -> Meaning | None:
        if isinstance(owner, Module):
            scope = self.modules.get(owner.stem)
            meaning = self.own(scope, name, depth) if scope else None
            if meaning is None and f"{owner.stem}/{name}" in self.stems:
                return Module(f"{owner.stem}/{name}")
            return meaning
        if isinstance(owner, Instance):
            cls = owner.of
        elif isinstance(owner, Definition) and isinstance(owner.node, ast.ClassDef):
            cls = owner.body
        else:
            return Opaque.UNSURE
        meaning = self.own(cls, name, depth) or self.inherited(cls, name, depth)
        # A class variable may override a method or a property.
        return Opaque.UNSURE if meaning is Opaque.VALUE else meaning

    def bases(self, cls: Scope) -> list[Meaning]:
        if not isinstance(cls.node, ast.ClassDef) or cls.parent is None:
            return []
        plain = [b.value if isinstance(b, ast.Subscript) else b for b in cls.node.bases]
        named = [b for b in plain if ast.unparse(b) != "object"]
        return [self.evaluate(base, cls.parent) for base in named]

    def inherited(self, cls: Scope, name: str, depth: int) -> Meaning | None:
        """Resolve a member in the bases, where no linearisation is needed to be sure."""
        found = {self.member(base, name, depth + 1) for base in self.bases(cls)} - {None}
        if len(found) > 1:
            return Opaque.UNSURE
        return found.pop() if found else None

    def ancestors(self, cls: Scope) -> set[Scope]:
        seen: set[Scope] = set()
        pending = [cls]
        while pending:
            for base in self.bases(pending.pop()):
                if isinstance(base, Definition) and base.body not in seen:
                    seen.add(base.body)
                    pending.append(base.body)
        return seen


def describe_symbols(tree: Tree) -> list[dict[str, object]]:
    related: dict[Definition, list[int]] = {d: [] for d in tree.definitions.values()}
    for definition in related:
        for ancestor in tree.ancestors(definition.owner):
            for other in ancestor.names.get(definition.node.name, []):
                if isinstance(other, Definition):
                    related[definition].append(other.index)
                    related[other].append(definition.index)
    symbols: list[dict[str, object]] = []
    for definition, indexes in related.items():
        node, owner = definition.node, definition.owner
        container = owner.node.name if isinstance(owner.node, ast.ClassDef) else ""
        kind = "method" if container else "function"
        if isinstance(node, ast.ClassDef):
            kind = "class"
        outer = owner.parent if kind == "method" and owner.parent else owner
        symbols.append(
            {
                "name": node.name,
                "container": container,
                "kind": kind,
                "path": owner.path,
                "line": node.lineno,
                "askable": outer.parent is None and len(owner.names[node.name]) == 1,
                "related": indexes,
            }
        )
    return symbols


def identifiers(
    tree: Tree, node: ast.AST, scope: Scope
) -> Iterator[tuple[str, int, Meaning, bool]]:
    """Yield each name in node: its line, its meaning, and whether it is global."""
    if isinstance(node, ast.Name):
        meaning, binder = tree.lookup(scope, node.id)
        yield node.id, node.lineno, meaning, bool(binder and binder.parent is None)
    elif isinstance(node, ast.Attribute):
        meaning = tree.evaluate(node, scope)
        yield node.attr, node.end_lineno or node.lineno, meaning, False
    elif isinstance(node, ast.ImportFrom):
        module = tree.find_module(node.module or "", node.level, scope.path)
        for alias in node.names:
            meaning = tree.imported(Import(module, alias.name), scope, 0)
            yield alias.name, alias.lineno, meaning, False
    elif isinstance(node, ast.Global | ast.Nonlocal):
        for name in node.names:
            yield name, node.lineno, Opaque.UNSURE, False
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        for name in re.findall(r"\w+", node.value) if CODE_LIKE.fullmatch(node.value) else []:
            yield name, node.lineno, Opaque.UNSURE, False


def describe_uses(tree: Tree) -> Iterator[dict[str, object]]:
    declared = {definition.node.name for definition in tree.definitions.values()}
    for node, scope in tree.nodes:
        if definition := tree.definitions.get(node):
            yield {
                "name": definition.node.name,
                "path": scope.path,
                "line": definition.node.lineno,
                "symbol": definition.index,
                "declares": True,
            }
        for name, line, meaning, is_global in identifiers(tree, node, scope):
            use: dict[str, object] = {"name": name, "path": scope.path, "line": line}
            if isinstance(meaning, Definition):
                yield use | {"symbol": meaning.index, "global": is_global}
            elif meaning is Opaque.UNSURE and name in declared:
                yield use | {"symbol": UNRESOLVED}


def main() -> None:
    sys.setrecursionlimit(10_000)
    tree = Tree(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    facts = {
        "files": [scope.path for scope in tree.modules.values()],
        "symbols": describe_symbols(tree),
        "uses": list(describe_uses(tree)),
    }
    sys.stdout.write(json.dumps(facts))


if __name__ == "__main__":
    main()
