"""Run pytest, and record the calls by name that reach the functions of one folder.

Usage: python_calls.py FOLDER OUTPUT [PYTEST ARGUMENT ...]

A call is by name if it spells the name of the function that ran: f(), x.f() or @f.
Only calls from files under the current folder count. OUTPUT gets a JSON list of them.
"""

from __future__ import annotations

import ast
import json
import runpy
import sys
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import NamedTuple

ROOT = Path.cwd()


class Name(NamedTuple):
    """A name in a file. Lines and columns start at 1, and columns count characters."""

    name: str
    path: str
    line: int
    column: int


class Event(NamedTuple):
    """An instruction that started a function. Code objects compare without their files."""

    caller_file: str
    caller: CodeType
    instruction: int
    callee_file: str
    callee: CodeType


def wraps(frame: FrameType, code: CodeType) -> bool:
    """Report a closure that holds the function, as a decorator's wrapper does."""
    held = (frame.f_locals.get(name) for name in frame.f_code.co_freevars)
    # isinstance would ask a proxy object for its class, and so run the project's code.
    return any(type(value) is FunctionType and value.__code__ is code for value in held)


def run_pytest(folder: Path, arguments: list[str]) -> set[Event]:
    events: set[Event] = set()
    prefix = str(folder)

    def record(frame: FrameType, event: str, _: object) -> None:
        callee = frame.f_code
        if event != "call" or not callee.co_filename.startswith(prefix):
            return
        # The name of a decorated function is spelled by whoever called its wrapper.
        while frame.f_back:
            caller = frame.f_back
            code = caller.f_code
            events.add(Event(code.co_filename, code, caller.f_lasti, callee.co_filename, callee))
            if not wraps(caller, frame.f_code):
                return
            frame = caller

    sys.argv = ["pytest", *arguments]
    threading.setprofile(record)
    sys.setprofile(record)
    try:
        runpy.run_module("pytest", run_name="__main__")
    except SystemExit as stop:
        if stop.code:
            raise
    finally:
        sys.setprofile(None)
    return events


@cache
def lines_of(file: str) -> list[bytes]:
    return Path(file).read_bytes().splitlines()


def nodes_of(file: str) -> Iterator[ast.AST]:
    return ast.walk(ast.parse(Path(file).read_bytes()))


def name_at(name: str, file: str, line: int, byte_offset: int) -> Name:
    column = len(lines_of(file)[line - 1][:byte_offset].decode()) + 1
    return Name(name, Path(file).relative_to(ROOT).as_posix(), line, column)


@cache
def declarations(file: str) -> dict[tuple[str, int], Name]:
    """Index functions by name and first line, which for a code object is its first decorator's."""
    found = {}
    for node in nodes_of(file):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first_line = min(part.lineno for part in (node, *node.decorator_list))
            offset = lines_of(file)[node.lineno - 1].index(b"def ") + len(b"def ")
            found[node.name, first_line] = name_at(node.name, file, node.lineno, offset)
    return found


def last_name(file: str, node: ast.expr) -> Name | None:
    """Return the f of f or of x.f."""
    if not isinstance(node, ast.Name | ast.Attribute):
        return None
    if node.end_lineno is None or node.end_col_offset is None:
        return None
    name = node.id if isinstance(node, ast.Name) else node.attr
    return name_at(name, file, node.end_lineno, node.end_col_offset - len(name.encode()))


@cache
def call_sites(file: str) -> dict[tuple[int | None, int | None], Name | None]:
    """Index the called names by where each call ends, since chained calls start together."""
    found = {}
    for node in nodes_of(file):
        if isinstance(node, ast.Call):
            found[node.end_lineno, node.end_col_offset] = last_name(file, node.func)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            for decorator in node.decorator_list:
                # A decorator that is itself a call is visited later, and replaces this entry.
                found[decorator.end_lineno, decorator.end_col_offset] = last_name(file, decorator)
    return found


def end_of(code: CodeType, instruction: int) -> tuple[int | None, int | None]:
    if sys.version_info >= (3, 11):
        # There is one position for every two bytes of code.
        _, line, _, column = list(code.co_positions())[instruction // 2]
        return line, column
    else:
        raise SystemExit("the columns of calls need Python 3.11 or later")


def calls_by_name(events: set[Event]) -> Iterator[tuple[Name, Name]]:
    for event in events:
        if not Path(event.caller_file).is_relative_to(ROOT):
            continue
        site = call_sites(event.caller_file).get(end_of(event.caller, event.instruction))
        key = event.callee.co_name, event.callee.co_firstlineno
        callee = declarations(event.callee_file).get(key)
        if site and callee and site.name == callee.name:
            yield callee, site


def main() -> None:
    folder, output, *arguments = sys.argv[1:]
    calls = sorted(set(calls_by_name(run_pytest(ROOT / folder, arguments))))
    records = [{"callee": callee._asdict(), "site": site._asdict()} for callee, site in calls]
    Path(output).write_text(json.dumps(records), encoding="utf-8")


if __name__ == "__main__":
    main()
