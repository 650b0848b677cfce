"""Usage: check_rename.py OLD NEW PATH:LINE...

Succeeds if the identifier NEW is on exactly the given lines of the Python files
under the current folder, and OLD is on none of them. Comments and strings are
not judged.
"""

import ast
import pathlib
import sys
import tokenize


def lines_by_name(names):
    found = {name: set() for name in names}
    for path in pathlib.Path().rglob("*.py"):
        source = path.read_bytes()
        if not any(name.encode() in source for name in names):
            continue
        ast.parse(source, str(path))  # a broken file fails the check
        with path.open("rb") as file:
            for token in tokenize.tokenize(file.readline):
                if token.type == tokenize.NAME and token.string in found:
                    found[token.string].add(f"{path.as_posix()}:{token.start[0]}")
    return found


def main(old, new, *places):
    found, wanted = lines_by_name([old, new]), set(places)
    missed = (wanted - found[new]) | (wanted & found[old])
    extra = found[new] - wanted
    if missed or extra:
        sys.exit(f"not renamed: {sorted(missed)}; wrongly renamed: {sorted(extra)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
