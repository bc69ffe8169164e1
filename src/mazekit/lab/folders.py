"""Which files of a class's folder are submissions, and what they import. None of them is run."""

import ast
import os
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

_PROGRAM_SUFFIXES = ("", ".out", ".exe", ".sh")


def classify(folder: Path, function: str, nested: bool = True) -> Iterator[tuple[Path, bool]]:
    """Each entry, and whether it is a submission. A folder in it may hold one student's files.

    A file that another imports is a helper, unless it has the function to call.
    """
    entries = sorted(each for each in folder.iterdir() if not each.name.startswith((".", "__")))
    sources = {each: _content(each) for each in entries if each.suffix == ".py"}
    helpers = {name.partition(".")[0] for text in sources.values() for name in imports_of(text)}
    for each in entries:
        if each in sources:
            yield each, each.stem not in helpers or function in _bound_names(sources[each])
        elif each.is_dir() and nested and each.name not in helpers:
            inside = [*classify(each, function, nested=False)]
            yield from inside if any(is_one for _, is_one in inside) else [(each, False)]
        else:
            yield each, _is_program(each)


def imports_with_helpers(file: Path, source: bytes) -> set[str]:
    """What a file may import, also through the files beside it."""
    found: set[str] = set()
    waiting = [source]
    while waiting:
        for name in imports_of(waiting.pop()) - found:
            found.add(name)
            if (helper := file.with_name(f"{name}.py")).is_file():
                waiting.append(_content(helper))
    return found


@lru_cache(maxsize=1024)
def imports_of(source: bytes) -> frozenset[str]:
    """The modules that it may import: `from a import b` gives both "a" and "a.b"."""
    names: set[str] = set()
    for node in _nodes(source):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.update([node.module, *(f"{node.module}.{alias.name}" for alias in node.names)])
    return frozenset(names)


def _bound_names(source: bytes) -> Iterator[str]:
    for node in _nodes(source):
        if isinstance(node, ast.Module):
            yield from (each.name for each in node.body if isinstance(each, ast.FunctionDef))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _nodes(source: bytes) -> Iterator[ast.AST]:
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return ast.walk(ast.parse(source))
    return iter(())  # Running it will say what is wrong.


def _content(file: Path) -> bytes:
    with suppress(OSError):
        return file.read_bytes()
    return b""


def _is_program(file: Path) -> bool:
    return file.suffix in _PROGRAM_SUFFIXES and file.is_file() and os.access(file, os.X_OK)
