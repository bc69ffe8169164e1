"""Loading a function from a user's file, and saying in one line why it crashed."""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from mazekit.core.maze import Maze
from mazekit.errors import MazeError, nearest_name
from mazekit.lab.own import SolverError

_AS_A_SCRIPT = (EOFError, IndexError, FileNotFoundError, SystemExit)  # how scripts fail on import
_OURS = str(Path(__file__).parents[1])
_import_lock = threading.RLock()


class FromFile:
    """A function in a user's file. It pickles as its source, so a worker needs no such file."""

    def __init__(self, file: Path, name: str, source: bytes, alone: bool = False) -> None:
        self.file, self.name, self.source = file, name, source
        self.folder: Path | None = file.absolute().parent
        if alone:  # It has the process to itself, so its helpers need not be forgotten.
            sys.path.append(str(self.folder))
            self.folder = None
        module = ModuleType(f"mazekit_solver_{file.stem}")  # Its __main__ block must not run.
        module.__file__ = str(file)
        sys.modules[module.__name__] = module  # Data classes look for it there.
        try:
            with importing_from(self.folder):
                exec(compiled(source, str(file)), vars(module))
        except (Exception, SystemExit) as error:
            hint = '; the file is imported, so put a script\'s work under if __name__ == "__main__"'
            raise SolverError(describe(error) + hint * isinstance(error, _AS_A_SCRIPT)) from error
        self.__wrapped__: Callable[..., Any] = vars(module).get(name)  # type: ignore[assignment]
        if not callable(self.__wrapped__):
            homes = {key: getattr(it, "__module__", "") for key, it in vars(module).items()}
            own = ", ".join(key for key, home in homes.items() if home == module.__name__)
            hint = f"it has {own}" if own else f'for a script, write "run:python {file} {{maze}}"'
            raise SolverError(f"{file} has no function {name!r}; {hint}")

    def __call__(self, *arguments: Any) -> Any:
        try:  # A heuristic is called too often for `crashes_reported`.
            return self.__wrapped__(*arguments)
        except (Exception, SystemExit) as error:
            raise SolverError(describe(error)) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return FromFile, (self.file, self.name, self.source)


@lru_cache(maxsize=1024)
def compiled(source: bytes, file: str) -> CodeType:
    """A file's code. Compiling runs none of it."""
    return compile(source, file, "exec", dont_inherit=True)


def split(address: str, default: str = "solve") -> tuple[Path, str]:
    """The two parts of "file.py:function"."""
    file, _, name = address.rpartition(":")
    return (Path(file), name) if file.endswith(".py") else (Path(address), default)


def load(address: str, default: str = "solve") -> FromFile:
    """Run the file of "file.py:function" as it is now. Raises `SolverError` if that fails."""
    file, name = split(address, default)
    return FromFile(file, name, read_source(file))


def read_source(file: Path) -> bytes:
    """A user's file."""
    try:
        return file.read_bytes()
    except OSError as error:
        raise MazeError(f"cannot read {str(file)!r}: {error.strerror or error}") from None


@contextmanager
def importing_from(folder: Path | None) -> Iterator[None]:
    """Let code import the files of its folder. They are then forgotten, to be read afresh.

    Threads take turns, as two folders may each have a helper of the same name.
    """
    if folder is None:
        yield
        return
    with _import_lock:
        before = set(sys.modules)
        sys.path.append(str(folder))
        try:
            yield
        finally:
            new = set(sys.modules) - before
            helpers = {name for name in new if "." not in name and _lies_in(folder, name)}
            for name in new:
                if name.partition(".")[0] in helpers:
                    del sys.modules[name]
            # Only now: a package with no __init__.py would look for its folder again.
            with suppress(ValueError):
                del sys.path[~sys.path[::-1].index(str(folder))]


def _lies_in(folder: Path, name: str) -> bool:
    """Whether a loaded module or package is one of a folder's."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return any(Path(place).parent == folder for place in places)


def _renew_lock() -> None:
    """A fork may inherit the lock from a thread that it does not have."""
    global _import_lock
    _import_lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)


@contextmanager
def crashes_reported() -> Iterator[None]:
    """Turn a crash of a user's code into a `SolverError`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise SolverError(describe(error)) from error


def describe(error: BaseException) -> str:
    """An exception in one line, with the place in the user's code that it came from."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith((_OURS, contextmanager.__code__.co_filename))
    ]
    places = [each for each in places if each[0] == places[0][0]]
    words = " ".join(str(error).split())[:200]
    if isinstance(error, SyntaxError) and error.filename:
        places, words = [(error.filename, error.lineno or 1)], error.msg
    if isinstance(error, AttributeError) and error.name and isinstance(error.obj, Maze):
        near = nearest_name(error.name, dir(error.obj))
        words += f"; try {near!r}" if near else ""
    if isinstance(error, TypeError) and "'Maze'" in words:
        words += "; its grid is maze.walls, of the size maze.shape"
    what = type(error).__name__ + f": {words}" * bool(words)
    if isinstance(error, SystemExit):
        what = "it called exit, where it should return"
    return f"{Path(places[-1][0]).name}, line {places[-1][1]}: {what}" if places else what
